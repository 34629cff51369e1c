"""Who did what to whom: two words that have taken each other's places.

A phrase that merely moves takes its preposition along, and a passive brings a new one. Only in an
exchange does each word get the neighbour that the other had.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from polyseme_flows.steps.facts.lexicons import Lexicon
from polyseme_flows.steps.facts.reading import Reading, Word

_LONGEST_ITEM = 3
_EDGE = ""


def exchanged(source: Reading, text: Reading) -> Iterator[str]:
    lexicon = source.lexicon
    before, after = (
        [w for w in r.words if w.plain not in lexicon.articles] for r in (source, text)
    )
    # In a passive, the same words may follow the other noun: has chased, has been chased.
    passive = source.plain.count(lexicon.by) != text.plain.count(lexicon.by)
    for step in (1, -1):
        old, new = _neighbours(before, step), _neighbours(after, step)
        gained = new.keys() - old.keys()
        lost = [
            (pair, at)
            for pair, at in old.items()
            if pair not in new and not lexicon.is_function_word(before[at].plain)
        ]
        for number, ((beside_one, one), at) in enumerate(lost):
            for (beside_other, other), to in lost[number + 1 :]:
                if {(beside_one, other), (beside_other, one)} <= gained:
                    first, last = sorted((at, to))
                    between = before[first : last + 1]
                    at_edge = _EDGE in (beside_one, beside_other)
                    if (step < 0 and passive) or (at_edge and _other_relation(between, text)):
                        continue
                    if not _interchangeable(between, lexicon):
                        yield f"{before[first].written} and {before[last].written} change places"


def _neighbours(words: Sequence[Word], step: int) -> dict[tuple[str, str], int]:
    """The place of each word, by the stem on one side of it and its own."""
    stems = [_EDGE, *(word.stem for word in words[::step])]
    return dict(zip(pairwise(stems), range(len(words))[::step], strict=True))


def _other_relation(between: Sequence[Word], text: Reading) -> bool:
    """If A is older than B, then B is younger than A."""
    stems = {word.stem for word in text.words}
    return any(word.stem not in stems for word in between)


def _interchangeable(words: Sequence[Word], lexicon: Lexicon) -> bool:
    """Whether the first and the last are items of one list, or the two sides of "is"."""
    items: list[list[str]] = [[]]
    for at, word in enumerate(words):
        joins = word.plain in lexicon.conjunctions or word.plain in lexicon.copulas
        if joins or (at and "," in word.after):
            items.append([])
        if not joins:
            items[-1].append(word.plain)
    return len(items) > 1 and all(
        len(item) <= _LONGEST_ITEM and not any(map(lexicon.is_function_word, item))
        for item in items
    )
