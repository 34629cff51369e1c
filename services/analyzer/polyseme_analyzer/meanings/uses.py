"""Each word's uses: which teach, which are scored, and which belong together. Needs no vectors."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from polyseme.corpus import Example
from polyseme.errors import InputError
from polyseme.readers.matching import fold
from polyseme.readers.rows import quoted
from polyseme_analyzer.meanings.requests import MeaningsOptions
from polyseme_analyzer.probing.groups import (
    Integers,
    connected_groups,
    count_joined,
    ties,
    with_near_copies,
)

Flags = NDArray[np.bool_]

#: The sense of a use that has none, and the answer where nothing can be predicted.
NONE = -1


@dataclass(frozen=True)
class Word:
    """Each array has a value for each of its uses."""

    name: str
    #: Counted through the corpus and on through the test corpus.
    examples: Integers
    #: From the commonest in training, so that a tie goes to the most frequent sense.
    names: list[str]
    senses: Integers
    #: The target as written. Capitals count, since they give a name away.
    forms: Integers
    groups: Integers
    #: Whether its vector goes into its sense's centroid.
    teaches: Flags
    #: Whether it counts in the accuracy. With no test rows, these are the ones that teach.
    scored: Flags
    #: Whether the corpus has test rows, though this word may have none.
    tested: bool
    #: How many uses are tied to others only as near copies. None if those chain too far to be used.
    near_copies: int | None
    #: How many test uses have a copy, a near copy or their group among those that teach.
    shared: int

    @cached_property
    def sources(self) -> Integers:
        """For each sense, how many groups teach it."""
        return _groups_by_sense(self.senses, self.groups, self.teaches, len(self.names))

    @cached_property
    def learnable(self) -> Flags:
        """For each use, whether anything outside its own group teaches its sense."""
        # NONE finds the 0 at the end.
        return np.asarray(np.append(self.sources, 0)[self.senses] > self.teaches)

    @property
    def overlaps(self) -> Flags:
        """The training rows that gave way to test rows."""
        return np.asarray((self.senses != NONE) & ~self.teaches & ~self.scored)

    @cached_property
    def obstacle(self) -> str:
        """Why it is not scored, if it is not."""
        taught = np.count_nonzero(self.sources)
        if len(self.names) < 2:
            return "it has one sense" if self.names else "none of its uses has a sense"
        if self.tested and not self.scored.any():
            return "it has no test row with a sense"
        if self.tested and taught < 2:
            dropped = bool(self.overlaps.any())
            return "fewer than two of its senses have training rows" + dropped * (
                " that share no text or group with a test row (see --overlap)"
            )
        if not self.tested and np.count_nonzero(self.sources > 1) < 2:
            return "fewer than two of its senses occur in two different texts or groups"
        return ""


def gather(
    train: Sequence[Example],
    test: Sequence[Example],
    options: MeaningsOptions,
    without_vector: Collection[int] = (),
) -> list[Word]:
    """In order of appearance. A row without its word, its group or a vector is in none."""
    examples = [*train, *test]
    in_test = np.arange(len(examples)) >= len(train)
    if options.split:
        in_test = np.array([fold(_label(e, options.split)) == "test" for e in examples])
        if in_test.all() or not in_test.any():
            which = "every" if in_test.any() else "no"
            raise InputError(f"{which} row says test in the column {options.split!r}")
    by_word: defaultdict[str, list[int]] = defaultdict(list)
    for number, example in enumerate(examples):
        name = _label(example, options.word)
        grouped = not options.group or _label(example, options.group)
        if name and grouped and number not in without_vector:
            by_word[name].append(number)
    words = [
        _word(name, np.array(own), [examples[n] for n in own], in_test, options)
        for name, own in by_word.items()
    ]
    if not words:
        raise InputError(f"no row has a {options.group or 'word'} and a vector")
    if all(word.obstacle for word in words):
        most = max(words, key=lambda word: len(word.examples))
        raise InputError(
            f"no word has senses in {options.sense!r} that can be told apart. The commonest is "
            f"{quoted(most.name)}, and {most.obstacle}. If one word has several forms here, name "
            "the column of its lemma with --word"
        )
    return words


def _label(example: Example, name: str) -> str:
    return example.labels.get(name, "").strip()


def _word(
    name: str, numbers: Integers, uses: list[Example], in_test: Flags, options: MeaningsOptions
) -> Word:
    given = np.array([e.labels.get(options.sense, "") for e in uses], dtype=object)
    labelled = np.array([bool(sense.strip()) for sense in given])
    tested = bool(in_test.any())
    scored = labelled & in_test[numbers] if tested else labelled
    known = connected_groups(ties(uses, options.group))
    groups, near_copies = _with_near_copies(uses, known, pd.factorize(given)[0], labelled)
    teaches, shared = labelled, 0
    if tested:
        # The test rows stay as they were published. It is the training rows that give way.
        teaches = labelled & ~(
            np.isin(known, known[scored]) if options.overlap == "drop" else scored
        )
        shared = int(np.isin(groups[scored], groups[teaches]).sum())
        groups = 2 * groups + scored
    counts = Counter(given[teaches])
    names = sorted(set(given[labelled]), key=lambda sense: (-counts[sense], sense))
    senses = pd.Index(names, dtype=object).get_indexer(pd.Index(given)).astype(np.int64)
    forms = pd.factorize(np.array([e.surface for e in uses], dtype=object))[0]
    return Word(
        name, numbers, names, senses, forms, groups, teaches, scored, tested, near_copies, shared
    )


def _with_near_copies(
    uses: list[Example], known: Integers, senses: Integers, labelled: Flags
) -> tuple[Integers, int | None]:
    """Sentences from one template would join a whole word, or a whole sense, into one group."""

    def stranded(groups: Integers) -> int:
        alone = _groups_by_sense(senses, groups, labelled, senses.max() + 1) == 1
        largest = np.bincount(groups).max()
        return int(max(np.sum(alone[senses]), largest * (largest > len(uses) / 2)))

    joined = with_near_copies(uses, known)
    if stranded(joined) - stranded(known) > len(uses) / 4:
        return known, None
    return joined, count_joined(known, joined)


def _groups_by_sense(senses: Integers, groups: Integers, among: Flags, count: int) -> Integers:
    cells = np.unique(groups[among] * count + senses[among])
    return np.bincount(cells % max(count, 1), minlength=count)
