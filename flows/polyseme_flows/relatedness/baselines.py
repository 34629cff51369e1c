"""How alike two uses are by their letters alone. A layer has to do better than these."""

from collections.abc import Callable

from polyseme.corpus import Example
from polyseme_flows.steps.wording import word_overlap, words


def context_overlap(first: Example, second: Example) -> float:
    """Of the words around the two targets."""
    return word_overlap(_context(first), _context(second))


def same_form(first: Example, second: Example) -> float:
    return float(words(first.surface) == words(second.surface))


def _context(use: Example) -> str:
    ends = [0, *(end for span in use.spans for end in span), len(use.text)]
    return " ".join(use.text[start:end] for start, end in zip(ends[::2], ends[1::2], strict=True))


#: A threshold on a constant gives every pair this. Graded ratings have no such baseline.
MAJORITY = "Most frequent label"
#: By the labels that carry them to the analyzer.
BASELINES: dict[str, Callable[[Example, Example], float]] = {
    MAJORITY: lambda *_: 0.0,
    "Context overlap": context_overlap,
    "Same form": same_form,
}
