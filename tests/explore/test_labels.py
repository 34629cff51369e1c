"""Colours, searches, the concordance's order, edits and their export, asked of a real server."""

from base64 import b64decode

import numpy as np
import pandas as pd
import pytest

import polyseme
from polyseme_flows.idioms.demo import CORPUS
from tests.explore.conftest import SEALS
from tests.explore.serving import exploring

SENSES = [sense for _, sense in SEALS]


@pytest.fixture
def opening(tiny_bert, private_store):
    return lambda file: exploring(file, models=(tiny_bert,), layers=(3,), store=private_store)


def shown(own, **view):
    codes = np.frombuffer(b64decode(own.ask("shown", **view)["codes"]), np.uint8)
    return np.flatnonzero(codes != 255).tolist()


def exported(own, path):
    path.write_bytes(own.response("export").content)
    return polyseme.read_corpus(path)


def test_a_word_is_sought_in_targets_and_else_in_their_texts(seals, opening):
    with opening(seals) as own:
        assert shown(own, search="SEAL") == [0, 1, 2, 3, 4, 5]
        assert shown(own, search="beans") == [6]
        assert shown(own, search="sea") == []
        assert shown(own, search="wax") == [4]
        assert "No target is “wax”" in own.ask("shown", search="wax")["notes"][0]
        assert shown(own, search="seal", where="sense != animal") == [3, 4, 5]
        assert shown(own, where="surface = seals") == [7]


def test_lines_mark_every_span_and_sort_by_their_context(seals, opening):
    with opening(seals) as own:

        def listed(order, **view):
            return own.ask("lines", {"order": order, "start": 0}, **view)["lines"]

        assert [line["pieces"] for line in listed("corpus", selection=[7, 6])] == [
            ["He ", "spilled", " all the ", "beans", " 😀 again."],
            ["😀 Both ", "seals", " dived at once."],
        ]
        assert [line["use"] for line in listed("right", search="seal")] == [5, 4, 1, 3, 2, 0]
        assert [line["use"] for line in listed("left", search="seal")] == [1, 3, 0, 5, 2, 4]
        assert "has 8 uses" in own.refusal("use", use=8)


def test_each_entry_of_a_legend_filters_to_its_own_uses(opening, tmp_path):
    table = pd.DataFrame(
        {
            "sentence": [f"a [[seal]] {n}" for n in range(40)],
            "rating": ["", "NA", *(f"{n / 7:.3f}" for n in range(-8, 30))],
            "it's `odd`": [f"it's {n % 14}" for n in range(40)],
            "in": ["", "x"] * 20,
        }
    )
    table.to_csv(tmp_path / "many.csv", index=False)
    with opening(tmp_path / "many.csv") as own:
        for column, sizes in [
            ("rating", [6, 6, 6, 6, 6, 8, 2]),
            ("it's `odd`", [3] * 10 + [10]),
            ("in", [20, 20]),
        ]:
            answer = own.ask("shown", colour=column)
            codes = np.frombuffer(b64decode(answer["codes"]), np.uint8)
            assert [entry["n"] for entry in answer["legend"]] == sizes
            for code, entry in enumerate(answer["legend"]):
                if entry["where"]:
                    assert (
                        shown(own, where=entry["where"]) == np.flatnonzero(codes == code).tolist()
                    )


def test_edits_stack_and_an_undo_that_is_repeated_takes_back_one(seals, opening):
    with opening(seals) as own:
        own.label([0, 1], "Sense ", "pup")
        own.label([1, 6], "sense", "other")
        assert own.column("sense") == ["pup", "other", *SENSES[2:6], "other", "animal"]
        assert shown(own, where="sense = other") == [1, 6]

        last = own.ask("corpus")["edits"][-1]
        for _ in range(2):
            own.ask("undo", {"name": last["name"]})
        assert own.column("sense") == ["pup", "pup", *SENSES[2:]]

        for column, uses, cause in [
            ("", [0], "name the"),
            ("Text", [0], "another"),
            ("a", [], "nothing"),
        ]:
            assert cause in own.refusal("label", {"column": column, "value": "x"}, selection=uses)
        own.ask("label", {"column": "sense", "value": ""}, selection=[2, 3], where="sense = stamp")
        assert own.column("sense")[2:4] == ["animal", ""]


def test_edits_follow_the_targets_and_give_way_to_a_corrected_file(
    seals, opening, tiny_model, private_store
):
    with opening(seals) as own:
        own.label([0, 3], "sense", "unsure")
    seals.write_text(seals.read_text("utf-8").replace("stamp", "mark"), "utf-8")

    with exploring(seals, models=(tiny_model("gpt2"),), store=private_store) as own:
        assert own.column("sense")[:4] == ["unsure", "animal", "animal", "mark"]


def test_a_damaged_edit_is_named_and_left(seals, opening, private_store):
    with opening(seals) as own:
        own.label([0], "sense", "pup")
    (file,) = private_store.glob("edits/*/*.json")
    file.write_text(file.read_text().replace("pup", "cub"))

    with opening(seals) as own:
        assert f"{file} is damaged" in own.refusal("corpus")


@pytest.mark.parametrize("rows_at_a_time", [1, 100])
def test_an_export_keeps_context_spans_and_skipped_rows(
    opening, tmp_path, rows_at_a_time, monkeypatch
):
    monkeypatch.setattr("polyseme_flows.explore.exporting._ROWS", rows_at_a_time)
    rows = [("Look.", "He [[gave]] it [[up]].", "=a"), ("", "No mark.", "b"), ("", "[[Go]]!", "c")]
    table = pd.DataFrame(rows, columns=["before", "sentence", "note"])
    table.to_csv(file := tmp_path / "own.csv", index=False)
    with opening(file) as own:
        own.label([1], "mood", "imperative")
        again = exported(own, tmp_path / "out.csv")

    assert [(e.text, e.surface, e.labels["note"], e.labels["mood"]) for e in again.examples] == [
        ("Look. He gave it up.", "gave up", "=a", ""),
        ("Go!", "Go", "c", "imperative"),
    ]
    assert [row.text for row in again.skipped] == ["No mark."]


@pytest.mark.slow
def test_a_study_reads_the_export_and_uses_its_labels(opening, tiny_bert, tmp_path, undrawn):
    with opening(CORPUS) as own:
        own.label(list(range(0, 96, 2)), "parity", "even")
        own.label(list(range(1, 96, 2)), "parity", "odd")
        exported(own, file := tmp_path / "out.csv")

    result = polyseme.probe(file, tiny_bert, label="parity", layers=[3])
    assert result.tables["predictions"]["label"].tolist() == ["even", "odd"] * 48


def test_pairs_are_exported_as_pairs(opening, tmp_path):
    first, second = ([text for text, _ in SEALS[at:6:2]] for at in (0, 1))
    table = pd.DataFrame({"sentence1": first, "sentence2": second, "rating": [4, 1, 3]})
    table.to_csv(file := tmp_path / "pairs.csv", index=False)
    with opening(file) as own:
        own.label([2, 3], "rating", "2")
        again = exported(own, tmp_path / "out.csv")

    assert again.paired
    assert [example.labels["rating"] for example in again.examples] == list("442233")
