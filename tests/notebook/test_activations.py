"""A notebook's questions, answered by the handle and by NumPy or scikit-learn."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.neighbors import NearestNeighbors

import polyseme
from polyseme import InputError
from polyseme_flows.embed import nearest
from tests.support.models import plain_states

SENTENCES = [
    "The [[bank]] was closed.",
    "We sat on the [[bank]] of the river.",
    "A [[seal]] swam by.",
    "He broke the [[seal]] on the letter.",
    "My [[bank]] lent me 5 pounds.",
    "It is 1984, and [[1984]] is a book.",
]


@pytest.fixture(scope="module")
def acts(tiny_bert, tmp_path_factory):
    table = {
        "text": SENTENCES,
        "rating": ["1,5", "10", "", "2,25", "NA", "3"],
        "year": ["1990", "1990", "2001", "1850", "2020", "1984"],
        "code": ["007", "008", "10", "11", "12", "13"],
        "note": ["1", "2", "3", "many", "5", "6"],
        "rank": list("abcdef"),
    }
    file = tmp_path_factory.mktemp("notebook") / "uses.csv"
    pd.DataFrame(table).to_csv(file, index=False)
    return polyseme.embed(file, tiny_bert, store=file.parent / "store")


@pytest.mark.parametrize("kind", [list, tuple, iter, np.array, pd.Series])
def test_marked_strings_are_a_corpus(kind, tiny_bert):
    found = polyseme.embed(kind(SENTENCES[:2]), tiny_bert)
    tokens, states = plain_states(tiny_bert, "We sat on the bank of the river.")
    np.testing.assert_allclose(found.layer(2)[1], states[2, tokens.index("bank")], atol=1e-4)
    assert len(polyseme.read_corpus(kind(SENTENCES)).examples) == len(SENTENCES)


def test_a_fault_in_a_list_is_named_by_its_position(tiny_bert):
    found = polyseme.embed([SENTENCES[0], None, "No mark.", SENTENCES[1]], tiny_bert)
    assert (list(found.rows["row"]), list(found.skipped["row"])) == ([0, 3], [1, 2])
    with pytest.raises(InputError, match="row 1: a sentence is a string, not tuple"):
        polyseme.embed([SENTENCES[0], (SENTENCES[1], "river")], tiny_bert)
    with pytest.raises(InputError, match="Put a sentence in a list"):
        polyseme.embed(SENTENCES[0], tiny_bert)


def test_numbers_are_numbers_in_the_typed_view_alone(acts):
    typed = acts.typed
    np.testing.assert_array_equal(typed["rating"], [1.5, 10, np.nan, 2.25, np.nan, 3])
    assert (typed["year"].dtype, typed["year"].min()) == (np.int64, 1850)
    assert (typed["code"][0], typed["note"][0], acts.rows["year"][0]) == ("007", "1", "1990")
    assert acts[5].typed["surface"][0] == "1984"


def test_a_subset_keeps_rows_and_vectors_together(acts):
    whole = acts.layer(2)
    for subset, places in (
        (acts[acts.typed["rating"] > 2], [1, 3, 5]),
        (acts.where("surface = bank and year < 2000"), [0, 1]),
        (acts[[4, 0]], [4, 0]),
        (acts[1:][::2][-1], [5]),
        (acts[[]], []),
    ):
        np.testing.assert_array_equal(subset.layer(2), whole[places])
        assert list(subset.rows["row"]) == places
    with pytest.raises(IndexError):
        acts[[True, False]]


def test_a_subset_is_not_exported_as_the_whole(acts, tmp_path):
    with pytest.raises(InputError, match="an export holds a whole set"):
        acts[:2].export(tmp_path / "two.npz")


def test_means_and_cosines(acts):
    layers = np.stack([acts.layer(n) for n in range(4)])
    np.testing.assert_allclose(acts.mean(), layers.mean(axis=0), atol=1e-6)
    upper = layers[2:].mean(axis=0)
    np.testing.assert_allclose(acts.mean([2, -1]), upper, atol=1e-6)
    np.testing.assert_allclose(acts.similarity(1), cosine_similarity(layers[1]), atol=1e-6)
    across = acts[:2].similarity(iter([2, 3]), acts[2:])
    np.testing.assert_allclose(across, cosine_similarity(upper[:2], upper[2:]), atol=1e-6)


def test_neighbours_are_scikit_learns(acts, monkeypatch):
    monkeypatch.setattr(nearest, "_BLOCK_CELLS", 24)
    distances, places = (
        NearestNeighbors(n_neighbors=3, metric="cosine").fit(acts.layer(3)).kneighbors()
    )
    found = acts.neighbours(3, k=3)
    assert list(found["neighbour"]) == list(places.ravel())
    np.testing.assert_allclose(found["cosine"], 1 - distances.ravel(), atol=1e-6)
    assert list(found["input_rank"]) == ["abcdef"[n] for n in places.ravel()]
    assert list(acts[[4]].neighbours(3, 3, among=acts)["neighbour"]) == list(places[4])
    assert len(acts.neighbours(3, k=99)) == 6 * 5
    assert acts.neighbours(3, among=acts[[]]).empty


def test_a_new_sentence_finds_its_stored_twin(acts, tiny_bert):
    found = polyseme.embed([SENTENCES[3]], tiny_bert).neighbours(3, 1, among=acts)
    assert (found["neighbour"][0], found["cosine"][0]) == (3, pytest.approx(1, abs=1e-5))


def test_layers_are_written_as_for_embed(acts):
    np.testing.assert_array_equal(acts.mean("1,-1"), acts.mean([1, 3]))
    np.testing.assert_array_equal(acts.similarity("all"), acts.similarity(range(4)))
    for layers, message in (("12", "has no layer 12"), (1.5, "whole numbers"), ([], "whole")):
        with pytest.raises(InputError, match=message):
            acts.similarity(layers)


def test_a_slip_in_a_filter_and_another_model_get_a_warning(acts, caplog):
    acts.where("surface != bnak")
    assert "no row has 'bnak'" in caplog.text
    acts.similarity(1, acts[:2])
    assert "other weights" not in caplog.text
    acts.similarity(1, replace(acts, model=replace(acts.model, weights_digest="other")))
    assert "other weights" in caplog.text
