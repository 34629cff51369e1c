"""The tables that lead back to the input: its pairs, its words and its raters."""

from collections.abc import Collection, Sequence

import pandas as pd

from polyseme.corpus import Example
from polyseme.readers.labels import label_key
from polyseme.readers.parts import own_columns
from polyseme_analyzer.correlation import spearman
from polyseme_analyzer.relatedness.agreement import agreement
from polyseme_analyzer.relatedness.pairs import word_groups
from polyseme_analyzer.relatedness.requests import LEAST_PAIRS
from polyseme_flows.relatedness.files import Rated
from polyseme_flows.steps.labelled import concordance
from polyseme_flows.steps.predictions import beside
from polyseme_flows.steps.tables import Tables
from polyseme_flows.steps.words import WORD


def by_input(
    found: Tables, scored: Rated, of_one_rater: Collection[str]
) -> dict[str, pd.DataFrame]:
    """From the analyzer's numbers of pairs. The columns ``of_one_rater`` are not the pair's."""
    uses, cosines = scored.corpus.examples, found["cosines"]
    firsts, seconds = ([uses[2 * n + side] for n in found["pairs"]["pair"]] for side in range(2))
    pairs = found["pairs"].drop(columns="pair")
    pairs.insert(1, "row", [use.row for use in firsts])
    pairs.insert(2, "line", [use.line for use in firsts])
    pairs.insert(3, "word", [use.labels[WORD] for use in firsts])
    pairs = pairs.assign(use1=_marked(firsts), use2=_marked(seconds))
    own = own_columns(scored.corpus, firsts)
    own = own.loc[:, [label_key(str(name)) not in of_one_rater for name in own.columns]]
    rows = [uses[2 * number].row for number in cosines["pair"]]
    tables = {
        "pairs": beside(pairs, own),
        "cosines": cosines.assign(pair=rows).rename(columns={"pair": "row"}),
        "words": _words(pairs),
    }
    if agreed := agreement(scored.singles, word_groups([use.labels[WORD] for use in uses])):
        tables["raters"] = pd.DataFrame([agreed])
    return tables


def _marked(uses: Sequence[Example]) -> list[str]:
    return [f"{line.left}[[{line.target}]]{line.right}" for line in concordance(uses).itertuples()]


def _words(pairs: pd.DataFrame) -> pd.DataFrame:
    """Within a word, where no difference between words can help or hurt."""
    keys = ["model", "word", "layer"]
    rows = [
        (*own[keys].iloc[0], spearman(own["cosine"], own["rating"], own["word"]).value, len(own))
        for _, own in pairs.groupby(keys, sort=False)
        if len(own) >= LEAST_PAIRS
    ]
    types = {"model": "str", "word": "str", "layer": "int64", "spearman": "float64", "n": "int64"}
    return pd.DataFrame(rows, columns=list(types)).astype(types)
