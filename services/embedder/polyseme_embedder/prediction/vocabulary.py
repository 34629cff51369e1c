"""Which tokens begin a word, end the one before them, or are words themselves."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme_embedder.tokenizing import SpanTokenizer

# An apostrophe, or the first byte of a character that may be a letter.
_WITHIN_WORDS = "'\u2019\ufffd"


class Vocabulary(NamedTuple):
    """Each is indexed by a token's id."""

    #: It begins with white space.
    spaced: NDArray[np.bool_]
    #: It is a special token, such as the end of a text.
    special: NDArray[np.bool_]
    #: It ends the word before it: either of those, or punctuation.
    ending: NDArray[np.bool_]
    #: Its letters, if it has nothing else but a space before them. Otherwise empty.
    words: list[str]


@lru_cache(maxsize=2)
def read_vocabulary(tokenizer: SpanTokenizer) -> Vocabulary:
    """Each token is decoded between two words, so no tokenizer's own marks need be known."""
    backend = tokenizer.backend
    size = max(backend.get_vocab().values()) + 1
    anchor = tokenizer.encode("a a").ids[-1]
    sequences = [[anchor], [anchor, anchor], *([anchor, id_, anchor] for id_ in range(size))]
    before, both, *decoded = backend.decode_batch(sequences, skip_special_tokens=False)
    after, spelt = both.removeprefix(before), [text.removeprefix(before) for text in decoded]

    special = np.zeros(size, bool)
    special[[n for n, token in backend.get_added_tokens_decoder().items() if token.special]] = True
    spaced = np.array([text[:1].isspace() for text in spelt]) & ~special
    marks = np.array([not _is_within_word(text[:1]) for text in spelt])
    # Where a tokenizer marks the ends of words, a mere piece runs into the word after it.
    bare = (text.removesuffix(after).removeprefix(" ") * text.endswith(after) for text in spelt)
    words = [word * (_is_word(word) and not own) for word, own in zip(bare, special, strict=True)]
    return Vocabulary(spaced, special, special | marks, words)


def _is_within_word(character: str) -> bool:
    return character in _WITHIN_WORDS or unicodedata.category(character)[0] in "LMN"


def _is_word(text: str) -> bool:
    """Many scripts write vowels as marks on a letter."""
    return text.isalpha() or (
        text[:1].isalpha() and all(unicodedata.category(own)[0] in "LM" for own in text)
    )
