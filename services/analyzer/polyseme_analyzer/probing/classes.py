"""Classes that a probe cannot learn, or cannot erase."""

from collections import Counter
from collections.abc import Iterable, Sequence

from polyseme.corpus import Example, place
from polyseme.errors import InputError
from polyseme.readers.rows import first_and_count, quoted

_FEW_ROWS = 5
_NAMED = 3


def require_two_classes(counts: Counter[str], label: str) -> None:
    if len(counts) < 2:
        raise InputError(
            f"{label} is {quoted(min(counts))} in every training row, so there is nothing to "
            "predict: a probe needs two classes"
        )
    if max(counts.values()) < 2:
        raise InputError(
            f"{label} is different in each of the {len(counts)} training rows, so no class has "
            "enough rows to learn it from"
        )


def require_erasable(counts: Counter[str], label: str) -> None:
    if len(counts) < 2:
        raise InputError(
            f"{label} is {quoted(min(counts))} in every training row, so there is nothing to erase"
        )
    if max(counts.values()) < 2:
        raise InputError(
            f"{label} is different in each of the {len(counts)} training rows, so erasing it "
            "would erase everything. Its values are taken as classes, not as numbers"
        )


def _some(values: Iterable[str]) -> str:
    distinct = sorted(set(values))
    more = f" and {len(distinct) - _NAMED} more" if len(distinct) > _NAMED else ""
    return ", ".join(map(quoted, distinct[:_NAMED])) + more


def rare_classes(counts: Counter[str], label: str) -> list[str]:
    if not (rare := [value for value, count in counts.items() if count < _FEW_ROWS]):
        return []
    return [
        f"classes of {label} with fewer than {_FEW_ROWS} rows, too few to learn from: "
        f"{_some(rare)}. They count in the accuracy; --min-class-rows leaves them out"
    ]


def unseen_classes(examples: Sequence[Example], label: str) -> list[str]:
    if not examples:
        return []
    where = first_and_count(place(examples[0].row, examples[0].line), len(examples))
    return [
        f"the test file, {where}: no training row has this {label} "
        f"({_some(e.labels[label] for e in examples)}), so it counts as an error"
    ]
