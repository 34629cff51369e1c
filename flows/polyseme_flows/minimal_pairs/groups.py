"""Which pairs are independent evidence, for the intervals."""

import numpy as np
import pandas as pd

from polyseme_analyzer.near_copies import near_copies
from polyseme_analyzer.probing.groups import Integers, connected_groups, is_template, numbered


def independent(pairs: pd.DataFrame, given: list[str]) -> tuple[Integers, list[str]]:
    """A number for each pair, and the paradigms whose sentences are too alike to be sorted.

    Pairs go together if they have one ``given`` group or one good sentence, or if they are of one
    paradigm and their good sentences are near copies.
    """
    alone = -1 - np.arange(len(pairs))
    named = np.where([bool(name.strip()) for name in given], numbered(given), alone)
    known = connected_groups([numbered(pairs["good"]), named])
    near, templates = alone.copy(), []
    for paradigm, places in pairs.groupby("paradigm", sort=False).indices.items():
        rows = np.asarray(places)
        copies = near_copies(pairs["good"].iloc[rows])
        own = connected_groups([known[rows]])
        if is_template(own, connected_groups([own, copies])):
            templates.append(str(paradigm))
        else:
            near[rows] = rows[np.unique(copies, return_index=True)[1]][copies]
    return connected_groups([known, near]), templates
