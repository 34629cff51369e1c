"""Labels that are numbers, and what a regression cannot be asked."""

import math
from collections.abc import Collection, Sequence

from polyseme.corpus import Example, place
from polyseme.errors import InputError
from polyseme.readers.numbers import read_numbers
from polyseme_analyzer.probing.requests import ProbeOptions

# A saved probe is in float32.
_LARGEST = 1e30


def written_numbers(examples: Sequence[Example], options: ProbeOptions) -> list[str]:
    """Each label in one spelling, or empty if it is missing."""
    _refuse_options(options)

    def where(number: int) -> str:
        return place(examples[number].row, examples[number].line)

    cells = [e.labels.get(options.label, "") for e in examples]
    values = read_numbers(options.label, cells, where)
    for number, value in enumerate(values):
        if abs(value) > _LARGEST:
            raise InputError(f"{where(number)}: the {options.label} {value:g} is too large to fit")
    return ["" if math.isnan(value) else repr(value + 0.0) for value in values]


def require_spread(train: Collection[str], test: Collection[str], label: str) -> None:
    """Of the different values of each."""
    for values, side, purpose in ((train, "training", "predict"), (test, "test", "explain")):
        if len(values) == 1:
            raise InputError(
                f"{label} is {float(min(values)):g} in every {side} row, so there is no "
                f"variance to {purpose}"
            )


def _refuse_options(options: ProbeOptions) -> None:
    asked = {
        "--description-length codes classes": options.description_length,
        "--min-class-rows leaves out rare classes": options.min_class_rows > 1,
    }
    for what, given in asked.items():
        if given:
            raise InputError(
                f"{what}, and {options.label} is read as numbers. Leave it out, or give "
                "--label-as classes"
            )
