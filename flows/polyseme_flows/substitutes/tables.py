"""From each use's substitutes to those of a word, of a sense and of the whole corpus."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from polyseme.corpus import Example
from polyseme.readers.matching import fold
from polyseme_analyzer import intervals
from polyseme_analyzer.probing.groups import connected_groups, ties
from polyseme_flows.steps.labelled import concordance
from polyseme_flows.steps.substitutes import Substitutes
from polyseme_flows.steps.words import WORD

_QUOTED = 5
#: How many substitutes of each sense the table ``typical`` keeps.
_TYPICAL = 20


def uses_table(examples: Sequence[Example], found: Substitutes, sense: str) -> pd.DataFrame:
    """A row for each example, under its number."""
    words, targets = found.words, found.targets.set_index("example")
    table = concordance(examples)
    surfaces = np.array([fold(example.surface) for example in examples], dtype=object)
    itself = words[words["word"].map(fold).to_numpy() == surfaces[words["example"]]]
    return table.assign(
        start=[example.extent.start for example in examples],
        word=[example.labels[WORD] for example in examples],
        **({"sense": [example.labels[sense].strip() for example in examples]} if sense else {}),
        substitutes=words[words["rank"] <= _QUOTED].groupby("example")["word"].agg(", ".join),
        target_rank=itself.groupby("example")["rank"].min().astype(float),
        n_tokens=targets["n_tokens"],
        listed_mass=words.groupby("example")["probability"].sum(),
        word_mass=targets["word_mass"],
    ).fillna({"substitutes": "", "listed_mass": 0.0})


def summary_table(uses: pd.DataFrame, examples: Sequence[Example], group: str) -> pd.DataFrame:
    groups = connected_groups(ties([examples[number] for number in uses.index], group))
    listed, low, high = intervals.rate(uses["target_rank"].notna(), groups)
    return pd.DataFrame(
        [
            {
                **{"target_listed": listed, "low": low, "high": high, "n": len(uses)},
                "target_first": uses["target_rank"].eq(1).mean(),
                "several_tokens": uses["n_tokens"].gt(1).mean(),
                "listed_mass": uses["listed_mass"].mean(),
                "word_mass": uses["word_mass"].mean(),
            }
        ]
    )


def typical_table(uses: pd.DataFrame, words: pd.DataFrame) -> pd.DataFrame:
    """Each sense's substitutes, by how far their mean probability exceeds that in the others.

    Outside a use's list a word counts as 0. A word without senses has one, whose name is empty.
    """
    own = uses[["word"]].assign(sense=uses.get("sense", ""))
    named = own["sense"] != ""
    own = own[named | ~named.groupby(own["word"]).transform("any")]
    listed = words.rename(columns={"word": "substitute"}).join(own, on="example", how="inner")
    listed["key"] = listed["substitute"].map(fold)
    spellings = listed.groupby(["word", "key", "substitute"])["probability"].sum().sort_values()
    spelt = spellings.reset_index().drop_duplicates(["word", "key"], keep="last")

    cells = listed.groupby(["word", "sense", "key"])["probability"].agg(["sum", "size"])
    cells = cells.reset_index().join(own.value_counts().rename("n"), on=["word", "sense"])
    others = cells["word"].map(own["word"].value_counts()).astype(float) - cells["n"]
    beyond = cells.groupby(["word", "key"])["sum"].transform("sum") - cells["sum"]
    cells = cells.merge(spelt.drop(columns="probability"), on=["word", "key"], how="left").assign(
        probability=cells["sum"] / cells["n"],
        elsewhere=beyond / others.where(others > 0),
        share=cells["size"] / cells["n"],
        place=cells["word"].map({word: n for n, word in enumerate(own["word"].unique())}),
    )
    cells["lead"] = cells["probability"] - cells["elsewhere"].fillna(0)
    cells = cells.sort_values(["place", "n", "sense", "lead"], ascending=[True, False, True, False])
    cells["rank"] = cells.groupby(["word", "sense"]).cumcount() + 1
    columns = ["word", "sense", "rank", "substitute", "probability", "elsewhere", "share", "n"]
    return cells.loc[cells["rank"] <= _TYPICAL, columns].reset_index(drop=True)
