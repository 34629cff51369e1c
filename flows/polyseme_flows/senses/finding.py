"""The sense study's main result, in a few sentences."""

from pathlib import Path

import pandas as pd

from polyseme.results import Result
from polyseme_analyzer.senses.requests import GAINS
from polyseme_flows.report.phrases import short_names
from polyseme_flows.steps.tables import Tables, of

_SCORES = {
    "synset": ("accuracy", "synset accuracy"),
    "supersense": ("accuracy", "supersense accuracy"),
    "hypernym": ("f1", "hypernym F1"),
}
_GAIN = ["value", "low", "high"]


def leading(tables: Tables, model: str) -> dict[str, object]:
    """What the finding and the detailed figures are of: the first split, and the deepest layer."""
    own = of(tables["senses"], model=model)
    return {"model": model, "layer": own["layer"].max(), "split": own["split"].iloc[0]}


def of_probes(tables: Tables) -> Tables:
    """Without the tagger's rows, whose layer is its own."""
    return {**tables, "senses": tables["senses"].query("representation != 'tagger'")}


def state_finding(tables: Tables) -> str:
    lines = _probes(of_probes(tables)) if "gains" in tables else []
    return "\n".join(lines + (_tagger(tables["tagger"]) if "tagger" in tables else []))


def mention_tagger(result: Result, out: Path) -> list[str]:
    return [f"Tagger: {file}"] if (file := result.settings.get("save_tagger")) else []


def _tagger(scores: pd.DataFrame) -> list[str]:
    names, lines = short_names(scores["model"]), []
    for (model, split), rows in of(scores, targets="all").groupby(["model", "split"], sort=False):
        synset, supersense = rows.to_dict("records")
        lines.append(
            f"On {names[str(model)]}, a tagger among the lemma's own senses gets "
            f"{synset['value']:.1%} of synsets and {supersense['value']:.1%} of supersenses "
            f"({split} split). The most frequent of those senses gets {synset['baseline']:.1%} and "
            f"{supersense['baseline']:.1%}: for synsets, a difference of "
            f"{_points(synset['gain'], synset['gain_low'], synset['gain_high'])}."
        )
    return lines


def _probes(tables: Tables) -> list[str]:
    names = short_names(tables["senses"]["model"])
    task = tables["senses"]["task"].iloc[0]
    metric, words = _SCORES[task]
    lines = []
    for model, name in names.items():
        place = leading(tables, model) | {"task": task, "metric": metric}
        scores = of(tables["senses"], **place).set_index("representation")
        gains = of(tables["gains"], **place, penalty="tuned")
        context, whitening = (_points(*of(gains, gain=gain)[_GAIN].iloc[0]) for gain in GAINS)
        probe = scores.loc[["contextual"]].iloc[0]
        lines.append(
            f"In {name}, {words} is {scores['value']['static']:.1%} at layer 0 and "
            f"{probe['value']:.1%} at layer {place['layer']}: context changes it by {context}, "
            f"and whitening by a further {whitening}. A lookup by word scores "
            f"{probe['lookup']:.1%}, and layer {place['layer']} differs from it by "
            f"{_points(*probe[_over('lookup')])}. The most frequent sense of the lemma and part of "
            f"speech scores {probe['frequent_sense']:.1%}, and layer {place['layer']} differs from "
            f"that by {_points(*probe[_over('frequent_sense')])}.{_cautions(scores)}"
        )
        lines += _frequency(of(tables["correlations"], **place))
    return lines


def _over(baseline: str) -> list[str]:
    return [f"over_{baseline}{ending}" for ending in ("", "_low", "_high")]


def _points(value: float, low: float, high: float) -> str:
    bounds = "no interval" if pd.isna(low) else f"{100 * low:+.1f} to {100 * high:+.1f}"
    return f"{100 * value:+.1f} points ({bounds})"


def _cautions(scores: pd.DataFrame) -> str:
    text = f" That is on {scores['n'].iloc[0]:,} test targets ({scores['split'].iloc[0]} split)."
    if (scores["discount"] > 0).any():
        plain = scores["plain_value"]
        text += (
            " Without the discount of frequent synsets, the two layers score "
            f"{plain['static']:.1%} and {plain['contextual']:.1%}."
        )
    if (scores["method"] == "plain adam").all():
        text += " The probes were fitted by plain Adam, which aims at no optimum."
    elif stopped := int((~scores["converged"]).sum()):
        text += f" Of these {len(scores)} probes, {stopped} did not converge."
    return text


def _frequency(correlations: pd.DataFrame) -> list[str]:
    def span(measure: str) -> str:
        values = of(correlations, measure=measure)["spearman"].dropna()
        ends = (values.min(), values.max()) if len(values) else ()
        return " to ".join(dict.fromkeys(f"{end:.2f}" for end in ends))

    controls = [f"the {name} has {span(name)}" for name in ("lookup", "ceiling") if span(name)]
    if not controls or not span("contextual"):
        return []
    return [
        f"Within the entropy ranks, that layer's score correlates with a lemma's frequency at "
        f"{span('contextual')}. A rise with frequency need not come from the vectors: with none, "
        f"{' and '.join(controls)}."
    ]
