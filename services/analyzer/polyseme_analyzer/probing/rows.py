"""Which rows a probe is fitted and scored on, and why the others are not. Needs no vectors."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from polyseme.corpus import Example
from polyseme.errors import InputError
from polyseme_analyzer.probing.classes import (
    rare_classes,
    require_erasable,
    require_two_classes,
    unseen_classes,
)
from polyseme_analyzer.probing.groups import (
    Integers,
    connected_groups,
    count_joined,
    is_template,
    numbered,
    ties,
    with_near_copies,
)
from polyseme_analyzer.probing.numbers import require_spread, written_numbers
from polyseme_analyzer.probing.requests import ProbeOptions


class Unused(NamedTuple):
    #: Counted through the training corpus and on through the test corpus.
    example: int
    reason: str
    #: Whether the row itself is at fault, rather than left out by design.
    faulty: bool


def unused_table(unused: Sequence[Unused]) -> pd.DataFrame:
    types = {"example": "int64", "reason": "str", "faulty": "bool"}
    return pd.DataFrame(unused, columns=list(types)).astype(types)


@dataclass(frozen=True)
class Rows:
    """The training rows, then the test rows if there are any. Each array has a value for each."""

    #: Counted as in ``Unused``.
    examples: Integers
    is_test: NDArray[np.bool_]
    #: Those of the training rows come first, so that no test label changes their numbers.
    classes: list[str]
    labels: Integers
    #: The classes of the label to erase; all 0 if there is none.
    erased: Integers
    words: Integers
    groups: Integers
    #: Whether it is a test row that shares its text or group with a training row.
    shared: NDArray[np.bool_]
    unused: list[Unused]
    warnings: list[str]

    @property
    def numbers(self) -> NDArray[np.float64]:
        """The labels, if they were selected as numbers."""
        return np.array(self.classes, dtype=np.float64)[self.labels]


def select_rows(
    train: Sequence[Example],
    test: Sequence[Example],
    options: ProbeOptions,
    without_vector: Collection[int] = (),
    numbers: bool = False,
) -> Rows:
    """If the labels are ``numbers``, each is a class, and the training rows' are in order."""
    examples = [*train, *test]
    in_test, keys = np.arange(len(examples)) >= len(train), ties(examples, options.group)
    values = [e.labels.get(options.label, "") for e in examples]
    if numbers:
        values = written_numbers(examples, options)
    used, unused = np.ones(len(examples), dtype=bool), list[Unused]()

    def leave_out(marks: Iterable[object], reason: str, faulty: bool) -> None:
        leaving = np.flatnonzero(np.fromiter(marks, dtype=bool) & used)
        used[leaving] = False
        unused.extend(Unused(int(number), reason, faulty) for number in leaving)
        for side, name in ((~in_test, "training"), (in_test, "test")):
            if side.any() and not used[side].any():
                raise InputError(f"no {name} row can be used, the last of them because {reason}")

    def touching(others: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.asarray(np.any([np.isin(key, key[others]) for key in keys], axis=0))

    leave_out((n in without_vector for n in range(len(examples))), "it has no vector", True)
    leave_out((not value.strip() for value in values), f"it has no {options.label}", True)
    for column in filter(None, (options.group, options.erase)):
        blank = (not e.labels.get(column, "").strip() for e in examples)
        leave_out(blank, f"it has no {column}", True)
    tie = f"text or {options.group}" if options.group else "text"
    if options.overlap == "drop":
        reason = f"its {tie} is in the test file too (--overlap keep would use it)"
        leave_out(touching(in_test) & ~in_test, reason, False)
    counts = Counter(values[n] for n in np.flatnonzero(used & ~in_test))
    if (least := options.min_class_rows) > 1:
        reason = f"its class has fewer than {least} training rows"
        leave_out((counts[value] < least for value in values), reason, False)
        counts = Counter({value: count for value, count in counts.items() if count >= least})

    chosen, tested = np.flatnonzero(used), np.flatnonzero(used & in_test)
    if numbers:
        require_spread(counts, {values[n] for n in tested}, options.label)
    else:
        require_two_classes(counts, options.label)
    erased = [examples[n].labels.get(options.erase, "") if options.erase else "" for n in chosen]
    if options.erase:
        require_erasable(Counter(erased[: len(chosen) - len(tested)]), options.erase)
    unseen = [n for n in tested if values[n] not in counts]
    classes = [*sorted(counts, key=float if numbers else str), *sorted({values[n] for n in unseen})]
    codes = {value: code for code, value in enumerate(classes)}
    shared = (touching(used & ~in_test) & in_test)[chosen]
    warnings = _left_out(unused)
    if not numbers:
        warnings += rare_classes(counts, options.label)
        warnings += unseen_classes([examples[n] for n in unseen], options.label)
    score = "r2" if numbers else "accuracy"
    if shared.any():
        warnings.append(
            f"{shared.sum()} of {len(tested)} test rows share their {tie} with a training row, "
            f"which can inflate the {score}. The column unshared_{score} leaves them out"
        )
    # No chain runs through the other file, so test rows have no say in the inner splits.
    groups = np.empty(len(chosen), dtype=np.int64)
    for side in filter(np.any, (~in_test[chosen], in_test[chosen])):
        own = connected_groups([key[chosen[side]] for key in keys])
        own, noted = _near_copies([examples[n] for n in chosen[side]], own, options, score)
        groups[side] = own + side.argmax()
        warnings += noted
    return Rows(
        examples=chosen,
        is_test=in_test[chosen],
        classes=classes,
        labels=np.array([codes[values[n]] for n in chosen]),
        erased=pd.Index(erased).factorize(sort=True)[0].astype(np.int64),
        words=numbered(examples[n].surface for n in chosen),
        groups=groups,
        shared=shared,
        unused=unused,
        warnings=warnings,
    )


def _near_copies(
    examples: Sequence[Example], groups: Integers, options: ProbeOptions, score: str
) -> tuple[Integers, list[str]]:
    """The groups with them joined, unless too few would be left for folds, and a warning."""
    joined = with_near_copies(examples, groups)
    if is_template(groups, joined) or joined.max() < min(groups.max(), options.folds - 1):
        return groups, [
            "the sentences are so alike that near copies cannot be kept together. If some derive "
            f"from one item, name its column with --group, or the {score} may be too high"
        ] * (not options.group)
    count = count_joined(groups, joined)
    return joined, [
        f"{count} of {len(groups)} rows have near copies of their sentence, and are kept "
        "together with those in folds and intervals"
    ] * bool(count)


def _left_out(unused: Iterable[Unused]) -> list[str]:
    reasons = Counter(row.reason for row in unused if not row.faulty)
    return [
        f"rows left out by design (see left_out): {count}, each because {reason}"
        for reason, count in reasons.items()
    ]
