"""What the study of change found, in words."""

import math
from collections.abc import Iterator

import pandas as pd

from polyseme_analyzer.change.units import LEAST_UNITS
from polyseme_flows.report.phrases import aside, interval, short_names
from polyseme_flows.steps.tables import Tables, of

ALPHA = 0.05
_NAMED = 5


def ranked(words: pd.DataFrame) -> pd.DataFrame:
    """Those that pass the test first, and within each kind by their excess."""
    order = words.assign(same=~(words["p"] < ALPHA))
    return words.loc[order.sort_values(["same", "excess"], ascending=[True, False]).index]


def state_finding(tables: Tables) -> str:
    first, second = tables["periods"][["first", "second"]].iloc[0]
    lines = []
    for model, name in short_names(tables["words"]["model"]).items():
        words = ranked(of(tables["words"], model=model)).dropna(subset="p")
        changed = words[words["p"] < ALPHA]
        line = f"With {name}, no word has enough uses for a test."
        if len(words):
            line = (
                f"With {name}, {len(changed)} of {_count(words)} "
                f"{'is' if len(changed) == 1 else 'are'} shown to be used differently in "
                f"{first} and {second} (p < {ALPHA}, corrected for the number of words)"
                + (f": {_listed(changed)}." if len(changed) else ".")
            )
        if len(by_form := changed[changed["p_same_form"] >= ALPHA]):
            line += f" A shift in word forms may explain it for {_listed(by_form)}."
        lines.append(line + (_against_gold(tables, model) if "gold" in tables else ""))
    return "\n".join(lines)


def _against_gold(tables: Tables, model: str) -> str:
    own = of(tables["gold_overall"], model=model).iloc[0]
    if pd.isna(own["spearman"]):
        return " The distances or the gold scores are all equal, so they have no correlation."
    text = (
        f" The distance between the periods follows the gold scores at a Spearman correlation of "
        f"{own['spearman']:.2f}{aside(interval(own['low'], own['high'], '.2f'))}"
    )
    if len(simple := tables["baselines"].dropna(subset="spearman")):
        best = simple.sort_values("spearman").iloc[-1]
        text += f", against {best['spearman']:.2f} without a model ({best['baseline']})"
    if pd.isna(within := own["spearman_within"]):
        return f"{text}."
    return f"{text}. The distance within the periods, which measures no change, gets {within:.2f}."


def cautions(tables: Tables) -> Iterator[str]:
    words = tables["words"].drop_duplicates("word")
    if len(untested := words[words["p"].isna()]):
        yield (
            f"no test for {_count(untested)} with fewer than {LEAST_UNITS} different texts or "
            f"groups in a period: {_listed(untested)}"
        )
    tested, shuffles = len(words) - len(untested), words["shuffles"].max()
    if tested / (shuffles + 1) >= ALPHA:
        yield (
            f"with {shuffles} shuffles, none of {tested} words can reach p < {ALPHA}: give more "
            "with --shuffles"
        )
    sizes = words[["n_first", "n_second"]].itertuples(index=False)
    least = pd.Series([_least_p(*own) for own in sizes], words.index)
    if len(few := words[words["p"].notna() & (least * tested >= ALPHA)]):
        yield (
            f"the uses of {_listed(few)} can be shuffled in so few ways that even a complete "
            "change may not be significant"
        )
    if set(tables["change"]["layer"]) == {0}:
        yield "layer 0 sees no context, so it can show a change of forms and positions alone"


def _least_p(first: int, second: int) -> float:
    """The chance of dealing the true periods, or equally large ones the other way round."""
    return (1 + (first == second)) / math.comb(first + second, first)


def _count(words: pd.DataFrame) -> str:
    return f"{len(words):,} word{'s' * (len(words) != 1)}"


def _listed(words: pd.DataFrame) -> str:
    more = f" and {len(words) - _NAMED} more" * (len(words) > _NAMED)
    return ", ".join(words["word"].head(_NAMED)) + more
