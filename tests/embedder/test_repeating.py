"""--repeat-text: a causal model reads a text twice, and a target is read in the second copy."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import polyseme
from polyseme.activations import EmbedSettings
from polyseme.cli.main import main
from polyseme.corpus import Example, Span
from polyseme.errors import InputError
from polyseme.rpc.embedder_client import EmbedderClient
from polyseme.store import Store
from polyseme.v1 import embedder_pb2 as pb
from polyseme_analyzer.probing.saved import SavedProbe
from polyseme_embedder import servicer
from polyseme_embedder.engine import EmbedderEngine
from polyseme_flows.serving import start_server
from polyseme_flows.study import STUDIES, find_study
from tests.senses.lexicon import write_semcor, write_wordnet
from tests.support.models import plain_states, started_states

ENDS = ["of the river", "by the water", "near the lake", "lent us money", "raised its fees", "shut"]
EARLY = pd.DataFrame(
    {"text": f"{start} [[bank]] {end} last year.", "sense": "ab"[n // 3]}
    for start in ("The", "A")
    for n, end in enumerate(ENDS)
)
BANK = [Example("The bank of the river", (Span(4, 8),))]


@pytest.fixture
def gpt2(tiny_model):
    return tiny_model("gpt2")


def in_second_copy(name, text, word):
    """(layers, width), by plain transformers."""
    tokens, states = started_states(name, f"{text}\n{text}")
    return states[:, len(tokens) - 1 - tokens[::-1].index(word)]


@pytest.mark.parametrize("backend", ["torch", "transformers"])
def test_a_target_is_read_in_the_second_copy(gpt2, backend):
    acts = polyseme.embed(EARLY, gpt2, repeat_text=True, backend=backend)
    expected = np.stack([in_second_copy(gpt2, text, "Ġbank") for text in acts.rows["text"]], 1)
    np.testing.assert_allclose([acts.layer(n) for n in acts.layers], expected, atol=2e-4)
    assert "|repeat:yes|" in acts.signature
    assert not acts.warnings


def test_only_then_does_the_right_context_count(gpt2):
    once, twice = (polyseme.embed(EARLY, gpt2, repeat_text=on) for on in (False, True))
    assert (
        np.ptp(once.layer(3)[:6], axis=0).max() < 1e-4 < 0.1 < np.ptp(twice.layer(3)[:6], 0).max()
    )
    assert once.name != twice.name
    assert "repeat" not in once.signature


def test_a_first_word_and_token_sums_are_of_the_second_copy_too(gpt2):
    engine, text = EmbedderEngine(Store(), "cpu"), "Banks lend money"
    settings = EmbedSettings(gpt2, (3,), token_sums=True, start_token=False, repeat_text=True)
    found = engine.extract(engine.upload([Example(text, (Span(0, 5),))]), settings)
    tokens, states = plain_states(gpt2, f"{text}\n{text}")
    second, stored = states[3, tokens.index("Ċ") + 1 :], Store().open_set(found.info.name)
    (target,) = stored.targets()
    assert (target.alignment.flags, found.warnings) == ((), ())
    pooled = second[: len(target.alignment.tokens)].mean(axis=0)
    assert stored.layer(3)[0] == pytest.approx(pooled, abs=2e-4)
    assert stored.token_sums(3).sums[0] == pytest.approx(second.sum(axis=0), abs=1e-3)


@pytest.mark.parametrize("before", [1, 17, 30, 60])
def test_a_long_text_repeats_a_window_around_the_target(gpt2, before):
    words = [" one", " two", " red", " cat", " sat", " far", " off"] * 9
    left, right = "".join(words[:before]), "".join(words[before:60])
    example = Example(f"{left} bank{right}", (Span(len(left) + 1, len(left) + 5),))
    settings = EmbedSettings(gpt2, window=34, repeat_text=True)
    found = EmbedderEngine(Store(), "cpu").embed([example], settings)
    (at,) = found.alignments
    seen = " " + example.text[at.window_start : at.window_end].lstrip()
    # With the start token and the line break, two copies of 16 fill the window.
    assert (at.flags, len(seen.split())) == (("windowed",), 16)
    assert len(seen.partition("bank")[2].split()) >= min(4, 60 - before)
    assert found.layers[3][0] == pytest.approx(in_second_copy(gpt2, seen, "Ġbank")[3], abs=2e-4)


def test_a_window_too_small_for_two_copies_is_refused(gpt2):
    engine = EmbedderEngine(Store(), "cpu")
    assert not engine.align(BANK, EmbedSettings(gpt2, window=4, repeat_text=True))[0].reason
    with pytest.raises(InputError, match="takes windows of 4 to"):
        engine.align(BANK, EmbedSettings(gpt2, window=3, repeat_text=True))


def test_an_encoder_beside_it_keeps_its_set_and_says_so(gpt2, tiny_bert, tmp_path, undrawn):
    EARLY.to_csv(file := tmp_path / "items.csv", index=False)
    models = ["--model", tiny_bert, "--model", gpt2]
    assert main(["embed", str(file), *models, "--repeat-text", "--out", str(tmp_path / "o")]) == 0
    result = polyseme.load_result(tmp_path / "o")
    assert result.tables["sets"]["set"][0] == polyseme.embed(file, tiny_bert).name
    assert "|repeat:no+yes|" in result.signature
    assert result.warnings == [
        f"{tiny_bert} already reads both ways, so --repeat-text has no effect on it"
    ]
    assert "each text twice" in str(result.methods())


def test_a_report_says_when_the_contexts_lie_to_the_right(gpt2, tiny_bert, undrawn):
    late = EARLY.assign(text=[f"Last year {n} it was the [[bank]] too." for n in range(12)])
    said = "for 12 of 12 targets, most of the context lies to the right"
    result = polyseme.meanings(EARLY, gpt2, sense="sense", layers=3)
    assert said in result.render(result).html()
    for corpus, model in ((late, gpt2), (EARLY, tiny_bert), (pd.concat([EARLY, late]), gpt2)):
        assert "to the right" not in str(polyseme.embed(corpus, model).warnings)


def test_every_study_of_vectors_takes_it_and_no_other():
    takers = {name for name in STUDIES if hasattr(find_study(name).settings, "repeat_text")}
    assert takers == {
        *("aspect", "change", "compare", "embed", "idioms", "meanings", "probe"),
        *("relatedness", "reword", "senses"),
    }
    with pytest.raises(InputError, match="fine-tuning reads a text once"):
        polyseme.aspect(EARLY, EARLY, EARLY, method="marked", repeat_text=True)


@pytest.mark.slow
def test_a_saved_probe_repeats_new_texts(gpt2, tmp_path):
    file, quick = tmp_path / "sense.safetensors", {"layers": 3, "folds": 2, "control_draws": 1}
    polyseme.probe(EARLY, model=gpt2, label="sense", repeat_text=True, save_probe=file, **quick)
    probe, found = SavedProbe.read(file), polyseme.apply_probe(file, ["Our [[bank]] failed."])
    odds = np.exp(probe.weight @ in_second_copy(gpt2, "Our bank failed.", "Ġbank")[3] + probe.bias)
    assert found["probability"].item() == pytest.approx(odds.max() / odds.sum(), abs=1e-4)
    with pytest.raises(InputError, match="another choice of --repeat-text"):
        probe.info.require(probe.info.model, replace(probe.info.settings, repeat_text=False))


@pytest.mark.slow
def test_a_saved_tagger_repeats_new_texts(gpt2, tmp_path):
    sources = {"wordnet": write_wordnet(tmp_path / "wordnet"), "gloss_model": gpt2}
    options = {"tasks": "supersense", "l2": 0.01, "layers": 3, "repeat_text": True}
    file = tmp_path / "toy.tagger"
    polyseme.senses(write_semcor(tmp_path / "semcor"), gpt2, save_tagger=file, **sources, **options)
    assert "|repeat:yes|" in polyseme.tag(["The [[bat]] flew."], tagger=file).signature


def test_a_server_repeats_and_an_older_one_is_refused(gpt2, monkeypatch):
    settings = EmbedSettings("lm", repeat_text=True)
    with (
        start_server(["embedder"], Store(), device="cpu", models={"lm": gpt2}) as server,
        EmbedderClient(server.address) as client,
    ):
        corpus, expected = client.upload(BANK), in_second_copy(gpt2, BANK[0].text, "Ġbank")[3]
        assert client.embed(BANK, settings).layers[3][0] == pytest.approx(expected, abs=2e-4)
        stored = client.extract(corpus, settings).info
        assert client.read_layer(stored.name, 3)[0] == pytest.approx(expected, abs=2e-4)

        # One of several servers behind an address may be older than the one that was described.
        read = servicer.from_message
        monkeypatch.setattr(
            servicer, "from_message", lambda *given: replace(read(*given), repeat_text=False)
        )
        with pytest.raises(InputError, match="would ignore --repeat-text"):
            client.extract(corpus, settings)
        older = {"DescribeResponse": lambda model, **_: pb.DescribeResponse(model=model)}
        monkeypatch.setattr(servicer, "pb", SimpleNamespace(**vars(pb) | older))
        for call, asked in ((client.align, BANK), (client.embed, BANK), (client.extract, "none")):
            with pytest.raises(InputError, match="would ignore --repeat-text"):
                call(asked, settings)
        assert client.embed(BANK, replace(settings, repeat_text=False)).layers
