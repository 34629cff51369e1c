"""A list of sentences, as a notebook has them."""

from collections.abc import Iterable, Mapping

import pandas as pd

from polyseme.errors import InputError


def as_frame(corpus: object) -> pd.DataFrame:
    """A DataFrame as it is, and sentences as its column ``text``."""
    if isinstance(corpus, pd.DataFrame):
        return corpus
    # A set has no order for the vectors to follow.
    if not isinstance(corpus, Iterable) or isinstance(corpus, Mapping | set | frozenset | bytes):
        raise InputError(
            f"a corpus is a path, a DataFrame or a list of sentences, not {type(corpus).__name__}"
        )
    sentences = list(corpus)
    for row, sentence in enumerate(sentences):
        if not isinstance(sentence, str) and pd.isna(sentence) is not True:
            raise InputError(
                f"the list, row {row}: a sentence is a string, not {type(sentence).__name__}. "
                "For sentences with labels, give a DataFrame"
            )
    return pd.DataFrame({"text": sentences})
