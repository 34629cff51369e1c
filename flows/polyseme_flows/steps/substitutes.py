"""The whole words that a model would put in a target's place."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from polyseme.corpus import Example
from polyseme.progress import OnProgress, silent
from polyseme.protocols import Embedder
from polyseme.requests.prediction import TopWords


class Substitutes(NamedTuple):
    #: example, rank, word and probability.
    words: pd.DataFrame
    #: A row for each example, with a ``reason`` if it has no words.
    targets: pd.DataFrame
    warnings: Sequence[str]


def top_words(
    embedder: Embedder,
    examples: Sequence[Example],
    model: str,
    on_progress: OnProgress = silent,
    **choices: Any,
) -> Substitutes:
    """``choices`` are further fields of ``TopWords``, such as ``top``."""
    request = TopWords(model=model, corpus=embedder.upload(examples), **choices)
    found = embedder.predict(request, on_progress)
    return Substitutes(found.tables["words"], found.tables["targets"], found.warnings)


def caveat(causal: bool) -> str:
    """What to say wherever substitutes are shown."""
    missing = "Words that the model spells with several tokens are missing"
    if causal:
        return f"{missing}, and it is causal: it sees only the text to the left of the target."
    return f"{missing}."
