"""Uses as the page reads them: in pieces of text, so that it counts no characters."""

from itertools import pairwise
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from polyseme.corpus import Example
from polyseme_flows.explore.labelled import Labelled
from polyseme_flows.explore.uses import Uses

Order = Literal["corpus", "left", "right"]

#: Characters on each side of a target: in a line, and where one use is read.
_LINE, _PASSAGE = 120, 1200
_SORTED_BY = 40


def line(labelled: Labelled, number: int, column: str, context: int = _LINE) -> dict[str, Any]:
    """Every second of the ``pieces`` is a part of the target."""
    value = labelled.columns[column].iat[number] if column in labelled.columns else ""
    return {"use": number, "pieces": pieces(labelled.uses.example(number), context), "value": value}


def passage(labelled: Labelled, number: int) -> dict[str, Any]:
    example = labelled.uses.example(number)
    return {
        "pieces": pieces(example, _PASSAGE),
        "labels": labelled.of(number),
        "line": example.line,
    }


def pieces(example: Example, context: int) -> list[str]:
    text, (start, end) = example.text, example.extent
    cuts = [max(0, start - context), *(at for span in example.spans for at in span), end + context]
    first, *inner, last = (text[a:b] for a, b in pairwise(cuts))
    return ["…" * (cuts[0] > 0) + first, *inner, last + "…" * (cuts[-1] < len(text))]


def ordered(uses: Uses, numbers: NDArray[np.intp], order: Order) -> NDArray[np.intp]:
    """By the words after the target, or by those before it from the nearest on."""
    if order == "corpus":
        return numbers
    keys = [
        text[end : end + _SORTED_BY].casefold().strip()
        if order == "right"
        else " ".join(text[max(0, start - _SORTED_BY) : start].casefold().split()[::-1])
        for text, start, end in uses.extents(numbers)
    ]
    return numbers[sorted(range(len(keys)), key=keys.__getitem__)]
