"""From written words to WordNet's entries, and from those to one answer."""

from types import SimpleNamespace

import numpy as np
import pytest

from polyseme.corpus import Example
from polyseme.readers.words import word_spans
from polyseme_analyzer.tagging.applying import apply_tagger
from polyseme_analyzer.tagging.lexicon import Lexicon
from polyseme_flows.tag.content_words import content_words
from polyseme_flows.tag.entries import Entries

TAGS = {
    **{"leave%2:a": 5, "leave%2:b": 1, "left%1": 2, "left%3": 3, "see%2": 90, "saw%2": 1},
    **{"give%2": 1, "give_up%2": 1, "go%2": 1, "go_to%2": 1, "in%1": 1, "mouse%1": 1},
    **{"ice%1": 1, "ice_cream%1": 1, "quokka%1": 0, "well-known%3": 1},
}
KEYS = list(TAGS)
LEXICON = Lexicon(KEYS, [1] * len(KEYS), [*TAGS.values()], [*range(len(KEYS))], KEYS, KEYS, KEYS)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (["Left"], ("left.n", "leave.v", "left.a")),
        (["left", "", "v"], ("leave.v",)),
        (["left", "leave"], ("leave.v",)),
        (["mice", "Maus"], ("mouse.n",)),
        (["saw"], ("see.v",)),
        (["saw", "saw", "v"], ("saw.v",)),
        (["gave  up"], ("give_up.v",)),
        (["ice-cream"], ("ice_cream.n",)),
        (["quokkas"], ("quokka.n",)),
        (["mouse", "mouse", "v"], ()),
    ],
)
def test_entries(given, expected):
    assert Entries(LEXICON).of(*given) == expected


def test_content_words_are_the_longest_entries_but_no_function_words():
    text = "In 1990 the well-known mouse's kin gave up ice creams, and went to see ice, cream"
    words = [Example(text, (span,)) for span in word_spans(text)]
    found = [word.surface for word in content_words(words, Entries(LEXICON))]
    assert found == ["well-known", "mouse", "gave up", "ice creams", "went", "see", "ice"]


def test_the_confidence_is_that_of_the_part_of_speech_times_that_of_the_sense():
    tensors = {
        "mean": np.zeros(2, "f"),
        "projection": np.eye(2, dtype="f"),
        "sense_weights": np.zeros((2, 2), "e"),
        "sense_biases": np.log([0.25, 0.75]),
        "pos_weights": np.log([[1, 4], [4, 1]]),
        "pos_biases": np.zeros(2),
    }
    info = SimpleNamespace(parts_of_speech=("n", "v"))
    tagger = SimpleNamespace(info=info, lexicon=LEXICON, tensors=tensors)
    either = ("left.n", "leave.v", "left.a")
    vectors = np.array([[3, 0], [0, 2], [0, 2], [1, 1]], "f")
    found = apply_tagger(tagger, vectors, [either, either, ("leave.v",), ("left.a",)])
    assert list(found["sense_key"]) == ["leave%2:b", "left%1", "leave%2:b", "left%3"]
    assert list(found["confidence"]) == pytest.approx([0.8 * 0.75, 0.8, 0.75, 1])
    assert list(found["candidates"]) == [4, 4, 2, 1]
