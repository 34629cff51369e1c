"""From `senses --save-tagger` to `tag`, and on to other studies."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file
from scipy.special import softmax

import polyseme
from polyseme.cli.main import main
from polyseme.errors import InputError
from polyseme.store import Store
from polyseme_flows.serving import start_server
from tests.support.flows import run_flow
from tests.support.models import plain_states, save_tiny_model

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("undrawn")]

ANIMAL, THING = "%1:05:00::", "%1:06:00::"
OPENINGS = ["so then now", "here again well", "oh so here", "now oh then", "well so again"]
USES = pd.DataFrame(
    {"id": f"{word}{n}{cue}", "text": f"{opening} {cue} [[{word}]]", "key": word + key}
    for word in ("bat", "seal")
    for n, opening in enumerate(OPENINGS)
    for cue, key in (("wild", ANIMAL), ("wooden", THING))
)


def xml(path, *uses):
    sentences = "".join(
        f'<sentence id="s{n}"><wf>so</wf><wf>then</wf><wf>now</wf><wf>{cue}</wf>\n'
        f'<instance id="t{n}" lemma="{word}" pos="NOUN">{word}</instance></sentence>\n'
        for n, (cue, word) in enumerate(uses)
    )
    path.write_text(f'<corpus lang="en"><text id="d0">\n{sentences}</text></corpus>')
    return path


def test_the_tagger_is_a_row_beside_the_probes(trained, tmp_path):
    result = trained[0]
    rows = result.tables["senses"].query("task == 'supersense'").set_index("representation")
    assert list(rows.index) == ["static", "contextual", "whitened", "tagger"]
    assert rows["frequent_sense"].nunique() == rows["n"].nunique() == 1
    assert rows["value"]["tagger"] > 0.9 > 0.75 > rows["frequent_sense"]["tagger"]
    assert f"{rows['value']['tagger']:.1%} of supersenses (random split)" in result.finding
    assert "The tagger and its baseline" in result.save(tmp_path).read_text()
    again = polyseme.load_result(tmp_path)
    assert "A tagger chose among" in again.methods().text
    assert "tagger" in again.latex("senses")


def test_tags_are_what_the_file_and_plain_transformers_give(tagger, tiny_bert):
    tags = polyseme.tag(USES, tagger=tagger).tables["tags"]
    assert list(tags["row"]) == list(range(len(USES)))
    assert list(tags["id"]) == list(USES["id"])
    assert (tags["sense_key"] == USES["key"]).mean() >= 0.9
    file = load_file(tagger)
    with safe_open(tagger, "numpy") as opened:
        layers = json.loads(opened.metadata()["polyseme.tagger"])["settings"]["layers"]
    keys = json.loads(file["lexicon"].tobytes())["keys"]
    for row in tags.itertuples():
        vector = plain_states(tiny_bert, row.text)[1][layers, -2].mean(axis=0)
        vector = (vector - file["mean"]) @ file["projection"]
        own = [n for n, key in enumerate(keys) if key.startswith(f"{row.surface}%")]
        scores = file["sense_weights"][own] @ vector / np.linalg.norm(vector)
        chances = softmax(scores + file["sense_biases"][own])
        assert row.sense_key == keys[own[chances.argmax()]]
        assert row.confidence == pytest.approx(chances.max(), abs=1e-3)
        assert row.supersense == ("noun.animal" if ANIMAL in row.sense_key else "noun.artifact")


def test_plain_sentences_are_tagged_and_the_table_feeds_other_studies(
    tagger, tiny_bert, tmp_path, capsys
):
    lines = [text.replace("[[", "").replace("]]", "") for text in USES["text"]]
    (tmp_path / "plain.txt").write_text("\n".join([*lines, "The toy dogs <b>of</b> an old seal's"]))
    assert (
        main(["tag", f"{tmp_path}/plain.txt", f"--tagger={tagger}", f"--out={tmp_path}/out"]) == 0
    )
    file = tmp_path / "out/tables/tags.csv"
    assert str(file) in capsys.readouterr().out
    tags = pd.read_csv(file)
    last = tags[tags["row"] == len(lines)]
    assert list(last["surface"]) == ["toy dogs", "old", "seal"]
    assert list(last["synset"][:2]) == ["toy_dog.n.01", "old.s.01"]
    assert list(last["confidence"][:2]) == [1, 1]
    assert "<b>" not in (tmp_path / "out/report.html").read_text()

    read = polyseme.read_corpus(file).examples
    assert [example.surface for example in read] == list(tags["surface"])
    meanings = polyseme.meanings(file, tiny_bert, sense="synset", layers=-1, shuffles=20)
    assert set(meanings.tables["meanings"]["word"]) >= {"bat", "seal"}
    probe = polyseme.probe(file, tiny_bert, label="supersense", layers=-1, where="candidates > 1")
    assert probe.tables["probe"]["n"].iloc[0] == len(lines) + 1


def test_f1_is_that_of_the_standard_scorer(tagger, tmp_path):
    uses = [("wild", "bat"), ("wooden", "bat"), ("wooden", "seal"), ("wild", "elk"), ("x", "club")]
    corpus, keys = xml(tmp_path / "own.data.xml", *uses), tmp_path / "keys.txt"
    answers = [f"bat{ANIMAL}", f"bat{ANIMAL} bat{THING}", f"seal{THING}", f"elk{ANIMAL}"]
    keys.write_text("".join(f"t{n} {own}\n" for n, own in enumerate([*answers, f"club{THING}"])))
    result = polyseme.tag(corpus, tagger=tagger, gold=keys)
    every = result.tables["scores"].iloc[0]
    # Four are answered and right. The first sense is wrong about the seal.
    assert list(every[["n", "precision", "recall"]]) == [5, 1, 0.8]
    assert list(every[["f1", "first_sense", "gain"]]) == pytest.approx([8 / 9, 6 / 9, 2 / 9])
    assert result.finding.startswith("F1 is 88.9%")
    assert "first sense is 66.7%" in result.finding
    assert list(result.skipped["reason"]) == ["WordNet has no noun 'elk'"]
    assert any("1 of 5 right answers are no sense keys" in own for own in result.warnings)
    assert "first sense" in result.save(tmp_path / "out").read_text()
    assert main(["rerun", f"{tmp_path}/out", f"--out={tmp_path}/again"]) == 0

    keys.rename(tmp_path / "own.gold.key.txt")
    beside = polyseme.tag(corpus, tagger=tagger).tables["scores"]
    for found in (beside, polyseme.load_result(tmp_path / "again").tables["scores"]):
        pd.testing.assert_frame_equal(found, result.tables["scores"])


def test_a_part_is_scored_on_its_own_answers(tagger, tmp_path):
    USES[["id", "key"]].to_csv(tmp_path / "keys", sep=" ", header=False, index=False)
    uses = USES.assign(word=USES["key"].str.partition("%")[0])
    uses.to_csv(tmp_path / "uses.csv", index=False)
    scores = polyseme.tag(tmp_path / "uses.csv", tagger=tagger, gold=tmp_path / "keys", by="word")
    assert list(scores.tables["scores"].query("targets == 'all'")["n"]) == [10, 10]


def test_another_language_is_pointed_out(tagger):
    result = polyseme.tag(["Er bat sie, die Tür des alten Schlosses zu schließen."], tagger=tagger)
    assert any("seems to be in 'de'" in own for own in result.warnings)


def test_a_treebank_gives_its_content_words_their_own_lemma(tagger, tmp_path):
    words = [("old", "old", "ADJ"), ("Bat", "bat", "PROPN"), ("clubs", "seal", "NOUN")]
    lines = ["\t".join([str(n), *word, *"______"]) for n, word in enumerate(words, 1)]
    (tmp_path / "a.conllu").write_text("\n".join(lines) + "\n\n")
    result = polyseme.tag(tmp_path / "a.conllu", tagger=tagger)
    assert list(result.tables["tags"]["lemma"]) == ["old", "seal"]
    assert result.skipped.empty


def test_semcor_itself_is_no_test(trained):
    result = polyseme.tag(trained[0].settings["semcor"], tagger=trained[1])
    assert any("learned from 30 of these 30 documents" in own for own in result.warnings)


def test_services_and_a_flow_give_the_same(trained, tiny_bert, tmp_path, prefect_api):
    (local, tagger), store = trained, Store(tmp_path / "store")
    USES.to_csv(tmp_path / "uses.csv", index=False)
    with start_server(["embedder", "analyzer"], store, models={"tiny": tiny_bert}) as server:
        where = {"embedder": server.address, "analyzer": server.address}
        options = {"wordnet": local.settings["wordnet"], "gloss_model": "tiny", "probes": False}
        remote = polyseme.senses(
            local.settings["semcor"], "tiny", save_tagger=tmp_path / "t", **options, **where
        )
        flags = [f"--{name}={value}" for name, value in where.items()]
        flags += [f"--tagger={tmp_path}/t", f"--out={tmp_path}/out"]
        done = run_flow(prefect_api, "tag", tmp_path / "uses.csv", *flags)
    assert done.returncode == 0, done.stderr
    assert set(remote.tables["senses"]["representation"]) == {"tagger"}
    assert list(remote.tables["tagger"]["value"]) == list(local.tables["tagger"]["value"])
    assert "The tagger" in remote.save(tmp_path / "senses").read_text()
    tags = polyseme.load_result(tmp_path / "out").tables["tags"]
    expected = polyseme.tag(tmp_path / "uses.csv", tagger=tagger).tables["tags"]
    pd.testing.assert_frame_equal(tags, expected, atol=1e-3, check_dtype=False)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("bat0wild\n", "line 1: a line is an id and then sense keys"),
        ("bat0wild a%1\n\nelk a%1\n", "line 3: .* has no id 'elk'"),
        ("bat0wild a%1\nbat0wild b%1\n", "line 2: 'bat0wild' has another answer"),
        ("\n", "is empty"),
    ],
)
def test_a_bad_key_file_is_refused_before_the_model_runs(tagger, tmp_path, keys, message):
    (tmp_path / "keys").write_text(keys)
    with pytest.raises(InputError, match=message):
        polyseme.tag(USES, tagger=tagger, gold=tmp_path / "keys")
    assert Store().list_sets() == []


def test_a_moved_model_is_accepted_and_another_refused(tagger, tiny_bert, tmp_path):
    moved = shutil.copytree(tiny_bert, tmp_path / "moved")
    assert len(polyseme.tag(USES[:2], tagger=tagger, model=moved).tables["tags"]) == 2
    with pytest.raises(InputError, match=r"tagger was fitted on .* other weights"):
        polyseme.tag(USES, tagger=tagger, model=save_tiny_model(tmp_path / "other", seed=1))
    with pytest.raises(InputError, match="no word that WordNet has"):
        polyseme.tag(["Das Schloss ist alt"], tagger=tagger)


def test_a_file_that_is_no_sound_tagger_is_refused(tagger, tmp_path):
    with safe_open(tagger, "numpy") as opened:
        described = opened.metadata()
    tensors, file = load_file(tagger), tmp_path / "file"
    newer = {
        k: v.replace('"format_version": 1', '"format_version": 9') for k, v in described.items()
    }
    for write, message in [
        (lambda: None, "no such file"),
        (lambda: file.write_bytes(tagger.read_bytes()[:-9]), "is not a tagger"),
        (lambda: save_file(tensors, file), "is not a tagger"),
        (lambda: save_file(tensors, file, newer), "version 9"),
        (lambda: save_file(tensors | {"mean": np.zeros(3)}, file, described), "is damaged"),
    ]:
        write()
        with pytest.raises(InputError, match=message):
            polyseme.tag(USES, tagger=file)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"probes": False}, "leaves nothing to do"),
        ({"save_tagger": "."}, "cannot write a file there"),
        ({"save_tagger": "t", "every": 20}, "needs 3 documents"),
        ({"tagger": True, "tagger_layers": [9]}, "no layer 9"),
        ({"plain_adam": -1}, "learning rate"),
    ],
)
def test_a_tagger_that_cannot_be_made_is_refused_early(trained, tiny_bert, options, message):
    given = {name: trained[0].settings[name] for name in ("wordnet", "gloss_model")}
    with pytest.raises(InputError, match=message):
        polyseme.senses(trained[0].settings["semcor"], tiny_bert, **given, **options)
    assert Store().list_sets() == []
