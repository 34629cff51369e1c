"""The analysis's tables, from the scored words."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from polyseme_analyzer.meanings.means import mean_of_words
from polyseme_analyzer.meanings.scoring import Scoring
from polyseme_analyzer.meanings.suspects import suspects
from polyseme_analyzer.meanings.uses import NONE, Word
from polyseme_analyzer.probing.groups import Integers
from polyseme_analyzer.resampling import Floats, holm

_BASELINES = ["baseline", "form_baseline"]


def _scores(scoring: Scoring, predicted: Integers) -> dict[str, Any]:
    accuracy, low, high = scoring.held.rate(scoring.right(predicted))
    return {
        "accuracy": accuracy,
        "low": low,
        "high": high,
        "balanced_accuracy": scoring.balanced(predicted),
        "baseline": scoring.right(np.zeros_like(predicted)).mean(),
        "form_baseline": scoring.right(scoring.by_form).mean(),
        "shortfall": scoring.shortfall(predicted),
    }


def meanings_table(
    scorings: Sequence[Scoring], layers: Sequence[int], p_values: Floats
) -> pd.DataFrame:
    """``p_values`` is (words, layers + 1)."""
    table = pd.DataFrame(
        {"word": scoring.word.name, "layer": layer, **_scores(scoring, predicted)}
        for scoring in scorings
        for layer, predicted in zip(layers, scoring.predicted, strict=True)
    )
    raw = p_values[:, :-1]
    sizes = np.repeat([scoring.word.scored.sum() for scoring in scorings], len(layers))
    return table.assign(p=np.apply_along_axis(holm, 0, raw).ravel(), p_raw=raw.ravel(), n=sizes)


def words_table(
    words: Sequence[Word],
    scorings: Sequence[Scoring],
    layer_of: Mapping[str, int],
    p_values: Floats,
) -> pd.DataFrame:
    """Every word. One that is not scored has a ``note`` that says why."""

    def scored(scoring: Scoring) -> dict[str, Any]:
        right, word = scoring.right(scoring.answers), scoring.word
        rivals = map(scoring.right, (scoring.by_form, np.zeros_like(scoring.answers)))
        return {
            "word": word.name,
            **_scores(scoring, scoring.answers),
            **scoring.held.gain(right, max(rivals, key=np.sum)).columns("gain"),
            "ceiling": word.learnable[word.scored].mean(),
        }

    raw = p_values[:, -1]
    figures = pd.DataFrame(map(scored, scorings)).assign(p=holm(raw), p_raw=raw)
    sizes = pd.DataFrame(
        {
            "word": word.name,
            "n": 0 if word.obstacle else word.scored.sum(),
            "n_uses": len(word.examples),
            "n_senses": len(word.names),
            "note": word.obstacle,
        }
        for word in words
    )
    table = sizes.merge(figures, how="left", on="word")[[*figures, *sizes.columns[1:]]]
    table.insert(1, "layer", [layer_of[word.name] for word in words])
    return table


def means(table: pd.DataFrame) -> dict[str, Any]:
    """Of rows of different words, from either table above."""
    accuracy, low, high = mean_of_words(table, "accuracy")
    return {
        "accuracy": accuracy,
        "low": low,
        # A word's own interval is wide enough to hold its shortfall, which no mean makes smaller.
        "high": np.minimum(1, high + table["shortfall"].mean() * (1 - len(table) ** -0.5)),
        **{name: table[name].mean() for name in ["balanced_accuracy", *_BASELINES]},
        "n_significant": int(np.sum(table["p"] < 0.05)),
        "n_words": len(table),
        "n": table["n"].sum(),
    }


def layers_table(meanings: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({"layer": n, **means(rows)} for n, rows in meanings.groupby("layer"))


def summary_table(words: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame([means(words[words["note"] == ""])])


def uses_table(
    words: Sequence[Word],
    scorings: Mapping[str, Scoring],
    layers: Sequence[int],
    places: Mapping[str, tuple[int, Floats]],
) -> pd.DataFrame:
    """A row for each use. ``places`` has each word's layer, and its uses in the plane there."""

    def columns(word: Word) -> dict[str, Any]:
        count, names = len(word.examples), np.array([*word.names, ""], dtype=object)
        layer, plane = places[word.name]
        chosen, answers = np.full(count, layer), np.full(count, NONE)
        leaning, suspect = np.full(count, np.nan), np.zeros(count, dtype=bool)
        roles = np.select(
            [word.senses == NONE, np.full(count, bool(word.obstacle)), word.scored, word.teaches],
            ["unlabelled", "unscored", "scored", "training"],
            "overlap",
        )
        if scoring := scorings.get(word.name):
            chosen, answers = np.array(layers)[scoring.chosen], scoring.answers
            leaning, suspect = suspects(word, scoring.cosines[scoring.best])
            # A use is not called mislabelled beside a prediction that agrees with its label.
            suspect &= answers != word.senses
        return {
            "example": word.examples,
            "word": np.full(count, word.name, object),
            "sense": names[word.senses],
            "predicted": names[answers],
            "role": roles,
            "layer": chosen,
            "group": word.groups,
            "suspect": suspect,
            "leaning": leaning,
            "x": plane[:, 0],
            "y": plane[:, 1],
        }

    parts = [columns(word) for word in words]
    table = pd.DataFrame({name: np.concatenate([own[name] for own in parts]) for name in parts[0]})
    texts = dict.fromkeys(["word", "sense", "predicted", "role"], "str")
    return table.astype(texts).sort_values("example", ignore_index=True)


def senses_table(uses: pd.DataFrame) -> pd.DataFrame:
    labelled = uses[uses["role"] != "unlabelled"]
    scored = labelled["role"] == "scored"
    right = (labelled["sense"] == labelled["predicted"]).where(scored).astype(float)
    senses = labelled.assign(right=right, scored=scored).groupby(["word", "sense"], sort=False)
    table = senses.agg(recall=("right", "mean"), n=("scored", "sum"), n_uses=("scored", "size"))
    errors = labelled[right == 0].value_counts(["word", "sense", "predicted"]).reset_index()
    commonest = errors.drop_duplicates(["word", "sense"]).set_index(["word", "sense"])["predicted"]
    table = table.assign(mistaken_for=commonest).fillna({"mistaken_for": ""}).reset_index()
    order = np.lexsort([-table["n_uses"].to_numpy(), pd.factorize(table["word"])[0]])
    return table.iloc[order].reset_index(drop=True).astype({"mistaken_for": "str"})
