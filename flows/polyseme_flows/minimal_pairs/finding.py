"""What the study of minimal pairs found, in words."""

import re
from collections.abc import Iterator

import pandas as pd

from polyseme.corpus import place
from polyseme.readers.rows import first_and_count
from polyseme_flows.report.phrases import aside, interval, listed, points, short_names
from polyseme_flows.steps.tables import Row, Tables, of

_NAMED = 5
_TYPOGRAPHY = re.compile(r"[^\S ]| {2}|[‘’“”\u200b\u00ad]")
BASELINES = {
    "chance": "by chance",
    "fewer tokens": "for always taking the shorter sentence",
    "words alone": "for the differing words without their sentence",
}


def state_finding(tables: Tables) -> str:
    names = short_names(tables["overall"]["model"])
    lines = [
        _of_model(row, of(tables["accuracy"], model=row["model"]), names[row["model"]])
        for row in tables["overall"].to_dict("records")
    ]
    for row in tables["differences"].to_dict("records"):
        verdict = "They differ" if row["p"] < 0.05 else "No difference is shown"
        lines.append(
            f"{names[row['model']]} minus {names[row['minus_model']]}, on the same pairs: "
            f"{points(row['difference'], row['low'], row['high'])}. {verdict}."
        )
    return "\n".join(lines)


def _of_model(row: Row, paradigms: pd.DataFrame, name: str) -> str:
    text = (
        f"{name} prefers the good sentence in {row['accuracy']:.1%} of {row['n']:,} "
        f"pair{'s' * (row['n'] != 1)}{aside(interval(row['low'], row['high'], '.1%'))}, against "
        f"{row['baseline']:.1%} {BASELINES[row['baseline_name']]}."
    )
    if len(paradigms) == 1:
        return text + " It is not shown to beat every baseline." * (not row["gain_low"] > 0)
    worst = paradigms.sort_values("accuracy", kind="stable").iloc[0]
    return (
        f"{text} It is shown to beat every baseline in {(paradigms['gain_low'] > 0).sum()} of "
        f"{len(paradigms)} paradigms, and does worst on {worst['paradigm']} "
        f"({worst['accuracy']:.1%})."
    )


def cautions(tables: Tables, templates: list[str]) -> Iterator[str]:
    pairs = tables["pairs"]
    for model, name in short_names(pairs["model"]).items():
        own = of(pairs, model=model)
        if len(ties := own[own["tie"]]):
            yield (
                f"with {name}, the two sentences of {_where(ties)} score the same, which counts as "
                "wrong. They may differ only in what its tokenizer drops, such as case"
            )
    if len(again := own[own.duplicated(["paradigm", "good", "bad"])]):
        yield f"the pair of {_where(again)} repeats an earlier one. Both count in the accuracy"
    unlike = own["good"].map(_typography) != own["bad"].map(_typography)
    if unlike.any():
        yield (
            f"the two sentences of {_where(own[unlike])} differ in unusual spaces or curly quotes, "
            "which can decide a pair by themselves"
        )
    if templates:
        more = [f"{len(templates) - _NAMED} more"] * (len(templates) > _NAMED)
        yield (
            f"the sentences of {listed([*map(repr, templates[:_NAMED]), *more])} are so alike that "
            "near copies are taken as independent. If some derive from one item, name its column "
            "with --group, or the intervals may be too narrow"
        )


def _typography(sentence: str) -> frozenset[str]:
    return frozenset(_TYPOGRAPHY.findall(sentence))


def _where(pairs: pd.DataFrame) -> str:
    first = pairs.iloc[0]
    file = f" of {first['file']}" if "file" in first else ""
    return first_and_count(place(first["row"], first["line"]) + file, len(pairs))
