"""What can be had without a vector, and what cannot be had with any."""

import numpy as np
import pandas as pd

from polyseme_analyzer.senses.splits import Rows
from polyseme_analyzer.senses.tasks import Tally, Task


def baselines(
    task: Task, targets: pd.DataFrame, fitted: Rows, test: Rows
) -> dict[str, dict[str, Tally]]:
    """``lookup`` goes by the word as written, and ``frequent_sense`` by lemma and part of speech.

    Each gives the most frequent training class, and to what is new the ``majority``.
    """
    # Numbered as training meets them. Their names would break ties by WordNet's order of senses.
    met, classes = pd.factorize(task.codes[fitted])
    overall = np.bincount(met)

    def most_frequent(column: str) -> dict[str, Tally]:
        codes, vocabulary = pd.factorize(targets[column])
        pairs, counts = np.unique(np.column_stack([codes[fitted], met]), axis=0, return_counts=True)
        # Within a word, a tie goes to the class that is more frequent overall.
        ranked = pairs[np.lexsort((-overall[pairs[:, 1]], -counts))]
        known, first = np.unique(ranked[:, 0], return_index=True)
        lookup = np.full(len(vocabulary), overall.argmax())
        lookup[known] = ranked[first, 1]
        return task.tally_classes(test, classes[lookup[codes[test]]])

    return {
        "lookup": most_frequent("word"),
        "majority": task.tally_classes(test, np.full(len(test), classes[overall.argmax()])),
        "ceiling": task.ceiling(test, fitted),
        "frequent_sense": most_frequent("entry"),
    }
