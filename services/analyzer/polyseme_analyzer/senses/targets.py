"""A sense-tagged corpus as a table, with each lemma's frequency and sense entropy."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from polyseme.corpus import Example
from polyseme.errors import InputError
from polyseme.readers.wordnet import entry_of

_LABELS = ("document", "lemma", "synset", "supersense", "hypernyms", "lemma_senses")
ENTROPY_RANKS = 4


def tabulate(examples: Sequence[Example]) -> pd.DataFrame:
    """One row for each example."""
    for example in examples:
        for name in _LABELS:
            # A root of the hierarchy has no hypernyms.
            if not example.labels.get(name) and (name != "hypernyms" or name not in example.labels):
                raise InputError(
                    f"row {example.row} has no label {name!r}. "
                    "Sense probes need SemCor, read together with WordNet"
                )
        if not example.labels["lemma_senses"].isdecimal():
            raise InputError(f"row {example.row}: the label 'lemma_senses' is not a whole number")
    table = pd.DataFrame({name: [e.labels[name] for e in examples] for name in _LABELS})
    table["row"] = [example.row for example in examples]
    table["sense_key"] = [example.labels.get("sense_key", "") for example in examples]
    # The lemma and its part of speech, as in the field's test sets.
    table["entry"] = (
        table["sense_key"].map(entry_of).where(table["sense_key"] != "", table["lemma"])
    )
    table["word"] = [example.surface.casefold() for example in examples]
    table["sentence"] = pd.factorize(np.array([e.text for e in examples], dtype=object))[0]
    table["frequency"] = table.groupby("lemma")["lemma"].transform("size")
    table["entropy"] = table["lemma"].map(_entropies(table))
    table["entropy_rank"] = 0
    ambiguous = table["entropy"] > 0
    table.loc[ambiguous, "entropy_rank"] = 1 + bins(table["entropy"][ambiguous], ENTROPY_RANKS)
    return table


def bins(values: pd.Series, count: int) -> pd.Series:
    """Number ``count`` bins of about equal size from 0. Equal values share a bin."""
    return ((values.rank() - 0.5) * count // max(1, len(values))).astype("int64")


def _entropies(table: pd.DataFrame) -> pd.Series:
    """In bits, over all of a lemma's senses in WordNet, each counted once more than it occurs."""
    smoothed = table.groupby(["lemma", "synset"]).size() + 1
    seen = smoothed.groupby(level="lemma").size()
    listed = table["lemma_senses"].astype("int64").groupby(table["lemma"]).max()
    unseen = (listed - seen).clip(lower=0)
    total = smoothed.groupby(level="lemma").sum() + unseen
    shares = smoothed.div(total, level="lemma")
    of_seen: pd.Series = (shares * np.log2(1 / shares)).groupby(level="lemma").sum()
    # Rounded, so that the order of a sum cannot part two lemmas with the same counts.
    entropies: pd.Series = (of_seen + unseen / total * np.log2(total)).round(12)
    return entropies
