"""Log-probabilities of spans, against plain transformers."""

import numpy as np
import pytest
from scipy.special import logsumexp

from polyseme.corpus import Example, Span
from polyseme.readers.words import spaced_words
from polyseme.requests.prediction import Score
from polyseme_embedder.prediction import head
from tests.support.heads import Plain, marked

EXAMPLES = [
    marked(text)
    for text in (
        "The [[pheasant]] was by the bank.",
        "[[The]] pheasant was by the bank.",
        "The pheasant was by the [[bank]].",
        "The pheasant was [[by the river]] again",
        "She [[picked]] the seal [[up]]",
        "[[A whole text, with its stop.]]",
    )
]
_GROUPED = {"num_key_value_heads": 2, "head_dim": 8}
FAMILIES = {
    "gpt2": {},
    "llama": {"style": "pieces", **_GROUPED},
    # Its logits are capped, and Granite's scaled.
    "gemma2": {"final_logit_softcapping": 2.0, **_GROUPED},
    "granite": {"logits_scaling": 3.0, **_GROUPED},
    "opt": {"ffn_dim": 48, "word_embed_proj_dim": 32},
    "bert": {"style": "wordpiece"},
    "roberta": {},
    "distilbert": {"style": "wordpiece", "hidden_dim": 48},
    "albert": {"style": "pieces", "embedding_size": 16},
    # Its bias is added outside the output layer.
    "esm": {"style": "wordpiece", "mask_token_id": 3},
    "modernbert": {"cls_token_id": 0, "sep_token_id": 0},
}


def scores(ask, model, examples, **choices):
    return ask(Score, model, examples, **choices)["scores"]


@pytest.mark.slow
@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_scores_as_plain_transformers_does(
    ask, engine, language_model, family, monkeypatch
):
    import torch

    monkeypatch.setattr(head, "_TILE", 256)
    model = language_model(family, **FAMILIES[family])
    plain, found = Plain(model), scores(ask, model, EXAMPLES)
    np.testing.assert_allclose(found["log_probability"], [*map(plain.score, EXAMPLES)], atol=2e-4)
    assert list(found["example"]) == list(range(len(EXAMPLES)))
    assert list(found["n_tokens"]) == [len(plain.encode(example)[1]) for example in EXAMPLES]

    _, own = engine._networks.with_head(*engine._resolve(Score(model=model).embedding, ()))
    states, ids = torch.randn(3, 32), torch.tensor([9, 300, 9])
    torch.testing.assert_close(own.logits_of(states, ids), own.logits(states)[range(3), ids])
    assert own._gathers == (family != "esm")


def test_masking_by_word_hides_only_the_rest_of_each_word(ask, language_model):
    model, example = language_model("bert", style="wordpiece"), marked("[[Pheasants, by quays.]]")
    plain = Plain(model)
    ids, words = plain.encode(example)[0], plain.tokenizer(example.text).word_ids()[1:-1]
    assert len(set(words)) == 5 < len(words)
    rests = [[n for n in range(at, len(ids)) if words[n] == words[at]] for at in range(len(ids))]
    expected = sum(plain.predict(ids, at, rest)[ids[at]] for at, rest in enumerate(rests))
    found = scores(ask, model, [example], masking="word")["log_probability"][0]
    assert found == pytest.approx(expected, abs=2e-4)
    assert abs(expected - plain.score(example)) > 0.01


@pytest.mark.parametrize("style", ["bytes", "pieces"])
def test_words_sum_to_their_text_even_where_a_space_is_a_token(ask, language_model, style):
    model, text = language_model(style=style), "The seal 9 zzz Quux up"
    words = [Example(text, (span,)) for span in [*spaced_words(text), Span(0, len(text))]]
    found = scores(ask, model, words)
    assert {"Ġ", "▁"} & set(found["tokens"].iloc[-1].split())
    *each, whole = found["log_probability"]
    assert sum(each) == pytest.approx(whole) == pytest.approx(Plain(model).score(words[-1]))


def test_white_space_counts_within_a_span_and_not_beside_it(ask, language_model):
    found = scores(ask, language_model(), [marked("[[ a  a\n]]"), marked("a  [[a]]\n")])
    assert list(found["tokens"]) == ["Ġa Ġ Ġa Ċ", "Ġa"]


def test_the_corrected_probability_moves_each_boundary_to_its_word(ask, language_model):
    model = language_model()
    plain = Plain(model)
    spelt = [plain.tokenizer.decode([id_]) for id_ in range(len(plain.tokenizer))]
    special = np.arange(len(spelt)) < 4
    spaced = np.array([text[0].isspace() for text in spelt])
    marks = np.array([not (text[0].isalnum() or text[0] in "'\ufffd") for text in spelt])
    space, start, ending = spaced | special, ~spaced, marks | special
    for text, before, after in [
        ("The [[pheasant]] was here", space, space),
        ("[[The]] pheasant", start, space),
        ("It was a [[pheasant]]", space, space),
        ("It was a [[pheasant]].", space, ending),
        ("It was ([[here]] too)", None, space),
    ]:
        ids, own = plain.encode(example := marked(text))
        expected = plain.score(example) + logsumexp(plain.predict(ids, own[-1] + 1)[after])
        expected -= 0 if before is None else logsumexp(plain.predict(ids, own[0])[before])
        found = scores(ask, model, [example], corrected=True)
        assert found["corrected"][0] == pytest.approx(expected, abs=2e-4), text
    masked = scores(ask, language_model("bert", style="wordpiece"), EXAMPLES, corrected=True)
    assert masked["corrected"].isna().all()


LONG = "The seal swam by the bank of the river, and the pheasant watched it from a branch. " * 2


def test_a_causal_model_reads_a_long_text_in_windows_that_overlap_by_half(ask, language_model):
    model, whole = language_model(), Example(LONG, (Span(0, len(LONG)),))
    plain = Plain(model)
    ids = plain.encode(whole)[0]
    starts = [next(s for s in range(0, len(ids), 4) if at - s <= 8) for at in range(len(ids))]
    each = [plain.predict(ids[s:], at - s)[ids[at]] for at, s in enumerate(starts)]
    found = scores(ask, model, [whole, Example(LONG, (Span(0, 3),))], window=9)
    np.testing.assert_allclose(found["log_probability"], [sum(each), each[0]], atol=1e-3)
    assert list(found["flags"]) == ["windowed", ""]


def test_a_masked_model_reads_the_window_around_its_target(ask, engine, language_model):
    model = language_model("bert", style="wordpiece")
    start = LONG.index("watched")
    examples = [Example(LONG, (Span(start, start + 7),)), Example(LONG, (Span(0, len(LONG)),))]
    (seen,) = engine.align(examples[:1], Score(model=model, window=16).embedding)
    plain = Plain(model)
    ids, own = plain.encode(examples[0])
    first = plain.encode(Example(LONG, (Span(seen.window_start, len(LONG)),)))[1][0]
    assert first > 0
    window, own = ids[first : first + 14], [at - first for at in own]
    expected = sum(plain.predict(window, at, own[n:])[window[at]] for n, at in enumerate(own))
    found = scores(ask, model, examples, window=16)
    assert found["log_probability"][0] == pytest.approx(expected, abs=2e-4)
    assert (found["n_tokens"][1], found["flags"][1]) == (len(ids), "windowed")


def test_what_cannot_be_scored_keeps_its_row_and_has_a_reason(ask, language_model):
    examples = [marked("a[[ ]] b"), marked("[[The]] seal"), marked("The [[seal]]")]
    found = scores(ask, language_model(), examples, start_token=False, corrected=True)
    assert [reason[:18] for reason in found["reason"]] == [
        "the tokenizer give",
        "with no start toke",
        "",
    ]
    assert list(found["log_probability"].isna()) == list(found["corrected"].isna()) == [1, 1, 0]
    assert scores(ask, language_model(), examples[:1])["reason"][0]


def test_the_head_runs_once_for_each_prefix_and_in_chunks(ask, language_model, monkeypatch):
    model, sizes, logits = language_model(), [], head.Head.logits
    texts = [marked("[[The seal swam by the bank]]"), marked("[[The seal swam by the river]]")]
    scores(ask, model, EXAMPLES[:1])
    monkeypatch.setattr(head, "CHUNK_VALUES", 3 * 700)
    monkeypatch.setattr(head.Head, "logits", lambda h, x: sizes.append(len(x)) or logits(h, x))
    found, plain = scores(ask, model, texts), Plain(model)
    np.testing.assert_allclose(found["log_probability"], [*map(plain.score, texts)], atol=2e-4)
    each = [plain.encode(text)[0] for text in texts]
    assert max(sizes) == 3
    assert sum(sizes) == len({tuple(ids[:at]) for ids in each for at in range(len(ids))})


@pytest.mark.parametrize("family", ["gpt2", "roberta"])
def test_cuda_gives_the_cpus_answers(ask, language_model, tmp_path, family):
    import pandas as pd
    import torch

    from polyseme.requests.prediction import TopWords
    from polyseme.store import Store
    from polyseme_embedder.engine import EmbedderEngine

    if not torch.cuda.is_available():
        pytest.skip("there is no CUDA device")
    model, gpu = language_model(family), EmbedderEngine(Store(tmp_path / "gpu"), "cuda")
    for kind, choices in ((Score, {"corrected": True}), (TopWords, {"top": 3})):
        found = gpu.predict(kind(model=model, corpus=gpu.upload(EXAMPLES), **choices)).tables
        for name, table in ask(kind, model, EXAMPLES, **choices).items():
            pd.testing.assert_frame_equal(found[name], table, atol=1e-3)
