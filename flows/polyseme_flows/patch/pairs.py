"""Which pairs belong together, and the unrelated text that each gets as a control."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from polyseme.corpus import Corpus, Example, Span
from polyseme.readers.matching import fold
from polyseme.readers.patch_pairs import GROUP
from polyseme.requests.patching import ANSWER
from polyseme_analyzer.probing.groups import Integers, connected_groups, numbered

#: For a pair to which no other in its file is unrelated.
STOCK = Example("It was a quiet morning, and ___", (Span(15, 22),), {ANSWER: "the"})
_TRIED_GROUPS = 50


class Pair(NamedTuple):
    base: Example
    source: Example
    unrelated: Example = STOCK


def pairs_of(corpus: Corpus) -> list[Pair]:
    return list(map(Pair, corpus.examples[::2], corpus.examples[1::2]))


def as_examples(pairs: Sequence[Pair]) -> list[Example]:
    """As the embedder takes them."""
    return [
        Example(use.text, use.spans, {ANSWER: use.labels[ANSWER]}, pair.base.row, pair.base.line)
        for pair in pairs
        for use in pair
    ]


def group(pairs: Sequence[Pair]) -> Integers:
    """Pairs that share a text or a group are joined. So is a pair with its mirror image."""
    uses = [use for pair in pairs for use in pair[:2]]
    named = numbered(
        f"in {name}" if (name := use.labels[GROUP].strip()) else f"row {use.row}" for use in uses
    )
    return connected_groups([numbered(use.text for use in uses), named])[::2]


def with_unrelated(
    pairs: Sequence[Pair], groups: Integers, fit: Sequence[bool], rng: np.random.Generator
) -> list[Pair]:
    """Each gets the base or the source of a ``fit`` pair in another group, with another target."""

    def differs(pair: int, other: int, side: int) -> bool:
        own = {fold(use.surface) for use in pairs[pair][:2]}
        return fit[other] and fold(pairs[other][side].surface) not in own

    return [
        pair._replace(unrelated=pairs[lent[0]][lent[1]]) if lent else pair
        for number, (pair, offers) in enumerate(zip(pairs, lenders(groups, rng), strict=True))
        for lent in [next((offer for offer in offers if differs(number, *offer)), None)]
    ]


def lenders(groups: Integers, rng: np.random.Generator) -> list[Iterator[tuple[int, int]]]:
    """For each pair, the pairs and sides that it may borrow, in order of preference.

    The groups stand in a ring, and each borrows from the next. A text that was lent to many groups
    would make their controls alike, and the interval of their mean too narrow.
    """
    members: dict[int, list[int]] = {}
    for pair in rng.permutation(len(groups)).tolist():
        members.setdefault(int(groups[pair]), []).append(pair)
    ring = list(members.values())
    # Either side, so that it agrees with the source by chance alone, however the file is laid out.
    sides = rng.integers(2, size=len(groups)).tolist()

    def offers(at: int, place: int, side: int) -> Iterator[tuple[int, int]]:
        for step in range(1, min(len(ring), _TRIED_GROUPS)):
            other = ring[(at + step) % len(ring)]
            yield other[place % len(other)], side

    found = {
        pair: offers(at, place, sides[pair])
        for at, own in enumerate(ring)
        for place, pair in enumerate(own)
    }
    return [found[pair] for pair in range(len(groups))]
