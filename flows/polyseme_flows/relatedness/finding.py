"""The result in a few sentences, and what qualifies it."""

import pandas as pd

from polyseme_flows.report.phrases import Names, aside, interval, points, short_names
from polyseme_flows.steps.tables import Row, Tables, of


def leading_measure(tables: Tables) -> str:
    return "accuracy" if "accuracy" in tables["relatedness"] else "spearman"


def state_finding(tables: Tables, tested: bool) -> str:
    layers, measure = tables["relatedness"], leading_measure(tables)
    names = short_names(layers["model"])
    lines = [_of_model(tables, model, name, tested) for model, name in names.items()]
    lines += [_contrast(row, names) for row in between_models(tables).to_dict("records")]
    beside = []
    if strongest := strongest_baseline(tables, measure):
        beside.append(f"With no model, {strongest['baseline']} gets {_figure(strongest, measure)}.")
    for row in tables.get("raters", pd.DataFrame()).to_dict("records"):
        if pd.notna(row["spearman"]):
            beside.append(f"A single rater follows the others at {_figure(row, 'spearman')}.")
    return "\n".join(filter(None, [*lines, " ".join(beside)]))


def strongest_baseline(tables: Tables, measure: str) -> Row | None:
    rows = tables["baselines"].dropna(subset=measure).to_dict("records")
    return max(rows, key=lambda row: row[measure], default=None)


def between_models(tables: Tables) -> pd.DataFrame:
    found = of(tables["differences"], comparison="best layers", measure=leading_measure(tables))
    return found.dropna(subset="difference")


def _of_model(tables: Tables, model: str, name: str, tested: bool) -> str:
    own, measure = of(tables["relatedness"], model=model), leading_measure(tables)
    best, control = of(own, chosen=True).to_dict("records")[0], own.to_dict("records")[0]
    if pd.isna(best["spearman"]):
        return f"At layer {best['layer']} of {name} every pair has the same cosine."
    words = "one word" if best["words"] == 1 else f"{best['words']:,} words"
    does = (
        f"tells same from different in {_figure(best, measure)} of"
        if measure == "accuracy"
        else f"follows the ratings with a Spearman correlation of {_figure(best, measure)}, over"
    )
    choice = ", chosen on the training pairs," if tested else ", the best of those tried,"
    said = (
        f"The cosine at layer {best['layer']} of {name}{choice * (len(own) > 2)} {does} "
        f"{best['n']:,} {'test ' * tested}pairs of {words}. Standardised it gets "
        f"{_value(best[f'{measure}_standardised'], measure)}"
    )
    if "combined" in tables:
        combined = of(tables["combined"], model=model).to_dict("records")[0]
        said += f", and a fitted combination of the layers {_figure(combined, measure)}"
    if best["layer"]:
        alike = pd.isna(control["spearman"])
        gets = (
            "gives every pair one cosine" if alike else f"gets {_value(control[measure], measure)}"
        )
        said += f". Layer 0, which has no context, {gets}"
    return f"{said}."


def _contrast(row: Row, names: Names) -> str:
    gap, low, high = row["difference"], row["low"], row["high"]
    size = (
        points(gap, low, high)
        if row["measure"] == "accuracy"
        else f"{gap:+z.3f}{aside(interval(low, high, '+z.3f'))}"
    )
    return f"At those layers, {names[row['model']]} minus {names[row['minus_model']]} is {size}."


def _value(value: float, measure: str) -> str:
    return f"{value:.1%}" if measure == "accuracy" else f"{value:z.2f}"


def _figure(row: Row, measure: str) -> str:
    own, form = ("accuracy_", ".1%") if measure == "accuracy" else ("", "z.2f")
    return _value(row[measure], measure) + aside(
        interval(row[f"{own}low"], row[f"{own}high"], form)
    )


def cautions(tables: Tables) -> list[str]:
    layers = tables["relatedness"]
    if not (layers.loc[layers["layer"] > 0, "high"] < 0).any():
        return []
    return [
        "at some layers the cosine falls as the rating rises. A rating must rise with "
        "relatedness, and --same must name the label for one sense"
    ]
