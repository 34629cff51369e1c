"""The probe study's result, in a few sentences for each model."""

import pandas as pd

from polyseme_flows.probe.scores import ACCURACY, BASELINES, Score, score_of
from polyseme_flows.report.phrases import Names, aside, interval, points, short_names
from polyseme_flows.steps.tables import Row, Tables

_PREPOSITIONS = {"chance": "by", "layer_0": "at", "random_weights": "with"}
_CHECKS = {
    "passed": "so the erasure passes its check",
    "failed": "so the erasure fails its check, and says little of what depends on {erase}",
    "undecided": "so these rows cannot show whether the erasure worked",
}


def state_finding(tables: Tables, label: str, erase: str = "") -> str:
    """About the layer that validation chose. The highest of the test scores would flatter."""
    names = short_names(tables["best"]["model"])
    rows, score = tables["best"].to_dict("records"), score_of(tables["best"])
    if erase:
        return "\n".join(
            _erasure(erased, _where(best, names[best["model"]]), label, erase, score)
            for best, erased in zip(rows, tables["best_erasure"].to_dict("records"), strict=True)
        )
    between = tables["differences"].query("between == 'models' and layer_a == 'chosen'")
    return "\n".join(
        [
            *(_sentences(best, names[best["model"]], label, score) for best in rows),
            *(_models(row, names, score) for row in between.to_dict("records")),
        ]
    )


def _where(best: Row, name: str) -> str:
    *others, last = best["layers"].split(",")
    if others:
        return f"the layer of {name} that each fold chose ({', '.join(others)} or {last})"
    return f"layer {last} of {name}, chosen on validation rows"


def _scored(row: Row, label: str, score: Score) -> str:
    bounds = aside(interval(row["low"], row["high"], score.form))
    if score == ACCURACY:
        return (
            f"a linear probe predicts {label} for {row['accuracy']:.1%} of {row['n']:,} held-out "
            f"rows{bounds}"
        )
    return (
        f"a ridge regression predicts {label} on {row['n']:,} held-out rows with an R² of "
        f"{row['r2']:.3f}{bounds}"
    )


def _erasure(row: Row, where: str, label: str, erase: str, score: Score) -> str:
    random = f"{row['directions']} random direction" + "s" * (row["directions"] != 1)
    check = "There are too few groups to check the erasure."
    if pd.notna(row["concept_after"]):
        remainder = points(row["remainder"], row["remainder_low"], row["remainder_high"])
        check = (
            f"On rows that the eraser never saw, a probe for {erase} itself goes from "
            f"{row['concept_before']:.1%} to {row['concept_after']:.1%}. That is {remainder} from "
            f"its majority class, {_CHECKS[row['check']].format(erase=erase)}."
        )
    return (
        f"With {erase} erased at {where}, {_scored(row, label, score)}, against "
        f"{row['unerased']:{score.form}} "
        f"with nothing erased, {row['random']:{score.form}} with {random} erased and "
        f"{row[score.constant]:{score.form}} for {BASELINES[score.constant]}. "
        f"Knowing {erase} alone gets "
        f"{row['lookup_by_concept']:{score.form}}. {check}"
    )


def _sentences(best: Row, name: str, label: str, score: Score) -> str:
    *others, last = (
        f"{best[column]:{score.form}} {_PREPOSITIONS.get(column, 'for')} {words}"
        for column, words in BASELINES.items()
        if pd.notna(best.get(column))
    )
    against = f"{', '.join(others)} and {last}"
    lead = f"At {_where(best, name)}, {_scored(best, label, score)}, against {against}."
    tested = ""
    if pd.notna(best["shuffled"]):
        tested = (
            " Trained on labels shuffled within each word, it gets "
            f"{best['shuffled']:{score.form}}."
        )
    if "p" in best:
        tested += (
            f" With the labels shuffled {best['permuted']}, the whole analysis gets "
            f"{best[f'permuted_{score.column}']:{score.form}} (p = {best['p']:.2g})."
        )
    ranked = ""
    if pd.notna(best.get("spearman")):
        bounds = aside(interval(best["spearman_low"], best["spearman_high"], ".3f"))
        ranked = f" Spearman's correlation is {best['spearman']:.3f}{bounds}."
    return f"{lead} {_verdict(best, score)}{ranked}{tested}"


def _verdict(best: Row, score: Score) -> str:
    gain = score.gain(best["gain"], best["gain_low"], best["gain_high"])
    baseline = BASELINES[best["baseline"]]
    if pd.isna(best["gain_low"]):
        return "The rows form too few independent groups to say whether it beats any of these."
    if best["gain_low"] > 0:
        return f"It beats the best of these, {baseline}, by {gain}."
    return f"It has not been shown to beat {baseline}: the difference is {gain}."


def _models(row: Row, names: Names, score: Score) -> str:
    lead = (
        f"{names[row['model_b']]} differs from {names[row['model_a']]} by "
        f"{score.gain(row['difference'], row['low'], row['high'])}"
    )
    if pd.isna(row["p"]):
        return f"{lead}, on too few independent groups for a test."
    chance = "more than chance explains" if row["p"] < 0.05 else "which chance could explain"
    return f"{lead}, {chance} (p = {row['p']:.2g})."
