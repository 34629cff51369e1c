"""The comparison of senses, from substitutes that are given."""

import numpy as np
import pandas as pd
import pytest

from polyseme.corpus import Example, Span
from polyseme.progress import silent
from polyseme_analyzer.meanings.requests import MeaningsOptions
from polyseme_analyzer.meanings.uses import gather
from polyseme_flows.substitutes.separation import separate

SENSES = np.arange(40) % 2


def separated(lists, context=lambda n: "", group=lambda n: n, senses=SENSES):
    examples = [
        Example(f"w n{n} {context(n)}", (Span(0, 1),), {"w": "w", "s": str(s), "g": str(group(n))})
        for n, s in enumerate(senses)
    ]
    rows, columns = lists.nonzero()
    listed = pd.DataFrame(
        {"example": rows, "word": columns.astype(str), "probability": lists[rows, columns]}
    )
    words = gather(examples, [], MeaningsOptions("w", "s", "g"))
    found = separate(words, examples, listed, 199, 0, silent)
    return found.words.iloc[0], found.predicted


def test_against_leaving_out_each_use_by_hand():
    rng = np.random.default_rng(0)
    lists = rng.random((40, 12)) ** 4 * (rng.random((40, 12)) < 0.6)
    lists[SENSES == 1, :3] += 0.3
    row, predicted = separated(lists)

    roots = np.sqrt(lists / lists.sum(axis=1, keepdims=True))
    expected = []
    for n in range(40):
        sums = [roots[(sense == SENSES) & (np.arange(40) != n)].sum(axis=0) for sense in (0, 1)]
        expected.append(np.argmax([roots[n] @ own / np.linalg.norm(own) for own in sums]))
    assert [int(predicted[n]) for n in range(40)] == expected
    assert 0.7 < row["accuracy"] == np.mean(expected == SENSES) < 1
    assert row["p"] < 0.05
    assert row["shuffled"] == pytest.approx(0.5, abs=0.1)


def test_there_is_no_gain_where_the_context_says_as_much():
    lists = np.eye(2)[SENSES]
    blind, cued = separated(lists)[0], separated(lists, lambda n: f"cue{SENSES[n]}")[0]
    assert (blind["accuracy"], blind["context_baseline"], blind["gain"]) == (1, 0.5, 0.5)
    assert (cued["accuracy"], cued["context_baseline"], cued["gain"]) == (1, 1, 0)


def test_a_documents_own_words_are_no_evidence_of_its_sense():
    documents = np.arange(40) // 4
    lists, senses = np.eye(10)[documents], documents % 2
    assert separated(lists, senses=senses)[0]["p"] < 0.05
    assert separated(lists, group=lambda n: documents[n], senses=senses)[0]["p"] > 0.5


def test_a_use_without_any_whole_word_gets_the_commonest_sense():
    lists = np.eye(2)[SENSES]
    lists[1] = 0
    assert separated(lists)[0]["accuracy"] == 39 / 40
