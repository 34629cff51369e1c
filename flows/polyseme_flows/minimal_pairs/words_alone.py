"""A baseline: which of the words that differ a model prefers when it has no sentence to go by."""

from collections import Counter
from collections.abc import Mapping

from polyseme.readers.words import word_spans

#: The words that only the good sentence has, and those that only the bad one has.
Differing = tuple[list[str], list[str]]


def differing(good: str, bad: str) -> Differing:
    """Each as it is to be scored: after its space, which is part of some tokenizers' tokens."""
    first, second = _words(good), _words(bad)
    return _beyond(first, second), _beyond(second, first)


def margin(words: Differing, log_p: Mapping[str, float]) -> float:
    """It is 0 for two sentences that differ only in their order or their punctuation."""
    return sum(log_p[word] for word in words[0]) - sum(log_p[word] for word in words[1])


def _words(sentence: str) -> list[str]:
    return [
        " " * sentence[start - 1 : start].isspace() + sentence[start:end]
        for start, end in word_spans(sentence)
    ]


def _beyond(words: list[str], others: list[str]) -> list[str]:
    """A word that moves to the front gains a capital and loses its space, and is still the same."""
    left, found = Counter(word.strip().casefold() for word in others), []
    for word in words:
        left[key := word.strip().casefold()] -= 1
        if left[key] < 0:
            found.append(word)
    return found
