"""What the study of substitutes found, in words."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from polyseme.readers.matching import fold
from polyseme.readers.rows import quoted
from polyseme.readers.words import word_spans
from polyseme_analyzer.meanings.uses import Word
from polyseme_flows.report.phrases import aside, interval, listed, short_names
from polyseme_flows.steps.aligning import FLAG_MEANINGS
from polyseme_flows.steps.substitutes import Substitutes, caveat
from polyseme_flows.steps.tables import Row, Tables, of

ALPHA = 0.05
_NAMED = 3
_FLAGS = {flag: FLAG_MEANINGS[flag] for flag in ("overrun", "windowed")} | {
    "unfinished": "only substitutes that the model would go on spelling, which may be no words"
}


def ranked_words(tables: Tables, model: str) -> list[str]:
    """Those whose senses differ most first, and then the commonest."""
    words = list(of(tables["uses"], model=model)["word"].value_counts().index)
    if "words" not in tables:
        return words
    tested = of(tables["words"], model=model)
    order = tested.assign(same=~(tested["p"] < ALPHA))
    best = order.sort_values(["same", "gain"], ascending=[True, False])["word"]
    return list(dict.fromkeys([*best, *words]))


def state_finding(tables: Tables) -> str:
    names = short_names(tables["summary"]["model"])
    lines = []
    for row in tables["summary"].to_dict("records"):
        model, name = row["model"], names[row["model"]]
        word = ranked_words(tables, model)[0]
        lead = _typical(of(tables["typical"], model=model, word=word), word, name)
        tested = _tested(of(tables["words"], model=model)) if "words" in tables else _listed(row)
        lines.append(" ".join(filter(None, [lead, tested, caveat(row["kind"] == "causal")])))
    return "\n".join(lines)


def _typical(rows: pd.DataFrame, word: str, name: str) -> str:
    others = rows[rows["substitute"].map(fold) != fold(word)].groupby("sense").head(_NAMED)
    by_sense = others.groupby("sense", sort=False)["substitute"].agg(
        lambda own: listed(map(quoted, own))
    )
    said = [
        own + f" in the sense {quoted(str(sense))}" * bool(sense) for sense, own in by_sense.items()
    ]
    if len(said) < 2:
        return f"In place of {quoted(word)}, {name} puts {said[0]}." if said else ""
    return f"In place of {quoted(word)}, {name} leans to {'; and to '.join(said[:_NAMED])}."


def _listed(row: Row) -> str:
    return (
        f"The target itself is among the top {row['top']} in {row['target_listed']:.1%} of "
        f"{row['n']:,} use{'s' * (row['n'] != 1)}{aside(interval(row['low'], row['high'], '.1%'))}."
    )


def _tested(words: pd.DataFrame) -> str:
    passed = int((words["p"] < ALPHA).sum())
    mean = words[["accuracy", "baseline", "context_baseline"]].mean()
    if len(words) == 1:
        (row,) = words.to_dict("records")
        verdict = f"The senses' substitutes {'differ' if passed else 'are not shown to differ'}"
        verdict, reach = f"{verdict} (p = {row['p']:.2g})", interval(row["low"], row["high"], ".1%")
    else:
        verdict = (
            f"The senses' substitutes are shown to differ for {passed} of {len(words):,} words "
            f"(p < {ALPHA}, corrected for their number)"
        )
        reach = "the mean of the words"
    return (
        f"{verdict}. They tell the sense of {mean['accuracy']:.1%} of held-out uses{aside(reach)}, "
        f"against {mean['baseline']:.1%} for the commonest sense and "
        f"{mean['context_baseline']:.1%} for the context's own words."
    )


def unscored_words(words: Sequence[Word], uses: int, group: str) -> Iterator[str]:
    for obstacle in dict.fromkeys(word.obstacle for word in words if word.obstacle):
        yield f"a word is not tested if {obstacle}: {_some(words, obstacle)}"
    if count := uses - sum(len(word.examples) for word in words):
        yield f"uses that have no {group}, and so enter no test: {count:,}"
    if alike := [word for word in words if word.near_copies is None and not word.obstacle]:
        yield (
            f"the sentences of {_some(alike, '')} are so alike that near copies cannot be held out "
            "together. If some derive from one item, name its column with --group"
        )


def _some(words: Sequence[Word], obstacle: str) -> str:
    names = [quoted(word.name) for word in words if word.obstacle == obstacle]
    return listed(names[:_NAMED] + [f"{len(names) - _NAMED:,} more"] * (len(names) > _NAMED))


def _is_short(context: str) -> bool:
    return len(word_spans(context)) < 3


def cautions(tables: Tables, found: Mapping[str, Substitutes], shuffles: int) -> Iterator[str]:
    for row in tables["summary"].to_dict("records"):
        model, uses = row["model"], of(tables["uses"], model=row["model"])
        if count := uses["n_tokens"].gt(1).sum():
            yield (
                f"with {model}, {count:,} of {len(uses):,} targets have several tokens. Each is "
                "replaced by one, so it cannot be its own substitute"
            )
        if count := uses["substitutes"].eq("").sum():
            yield f"{model} has no whole word of one token for {count:,} of {len(uses):,} targets"
        if row["kind"] == "causal" and (count := sum(map(_is_short, uses["left"]))):
            yield (
                f"{model} sees only the text to a target's left, which for {count:,} of "
                f"{len(uses):,} targets is under three words. A masked model sees both sides"
            )
        for flag, meaning in _FLAGS.items():
            if count := found[model].targets["flags"].str.contains(flag).sum():
                yield f"with {model}, {count:,} targets have {meaning}"
    tested = tables["words"]["word"].nunique() if "words" in tables else 0
    if shuffles and tested / (shuffles + 1) >= ALPHA:
        yield f"{shuffles:,} shuffles cannot give a corrected p below {ALPHA}: give {20 * tested:,}"
