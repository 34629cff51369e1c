"""How well a judge does, beside what needs no model."""

import math
from typing import Any

import numpy as np
import pandas as pd

from polyseme.models.names import short_name
from polyseme_analyzer.auc import auc
from polyseme_analyzer.intervals import rate
from polyseme_flows.judge.intervals import linked
from polyseme_flows.report.phrases import interval, short_names
from polyseme_flows.steps.wording import levenshtein, word_overlap

_BASELINES = {"word_overlap_auc": "word overlap", "edit_distance_auc": "edit distance"}
_TOO_FEW = "too few independent pairs of each label for an interval"


def measures(judgements: pd.DataFrame) -> dict[str, Any]:
    """Of one judge's pairs."""
    table = judgements.assign(group=linked(judgements["sentence1"], judgements["sentence2"]))
    labelled = table[table["label"].notna()]
    truth, groups = labelled["label"] == 1, labelled["group"]
    pairs = list(zip(labelled["sentence1"], labelled["sentence2"], strict=True))
    overlaps = np.array([word_overlap(*pair) for pair in pairs])
    distances = np.array([levenshtein(*pair) for pair in pairs])
    return {
        "n": len(table),
        **rate(table["is_paraphrase"], table["group"]).columns("share_yes"),
        "n_labelled": len(labelled),
        **rate(labelled["is_paraphrase"] == truth, groups).columns("accuracy"),
        "majority_accuracy": max(truth.mean(), 1 - truth.mean()),
        **auc(labelled["score"], truth, groups).columns("auc"),
        **auc(overlaps, truth, groups).columns("word_overlap_auc"),
        **auc(-distances, truth, groups).columns("edit_distance_auc"),
        "n_groups": table["group"].nunique(),
        "judge_alone_accuracy": ((labelled["score"] > 0) == truth).mean(),
    }


def state_finding(summary: pd.DataFrame, criteria: pd.DataFrame) -> str:
    names, sentences = short_names(summary["model"]), []
    for row, own in zip(summary.to_dict("records"), criteria.to_dict("records"), strict=True):
        helpers = ["the rules for facts"] * own["facts_compared"]
        helpers += [short_name(own["second_judge"])] if own["second_judge"] else []
        sentence = names[row["model"]] + f", with {' and '.join(helpers)}," * bool(helpers)
        sentence += f" calls {row['share_yes']:.0%} of {row['n']} pairs paraphrases"
        if row["n_labelled"]:
            alone = row["judge_alone_accuracy"]
            beside = f"{alone:.2f} by its own score alone, and " * (alone != row["accuracy"])
            sentence += (
                f", with an accuracy of {row['accuracy']:.2f} "
                f"({beside}{row['majority_accuracy']:.2f} for the commoner label alone)"
            )
        if not math.isnan(row["auc"]):
            baseline = max(_BASELINES, key=row.__getitem__)
            bounds = interval(row["auc_low"], row["auc_high"], ".2f", _TOO_FEW)
            sentence += (
                f" and an AUC of {row['auc']:.2f} ({bounds}; "
                f"{row[baseline]:.2f} for {_BASELINES[baseline]} alone)"
            )
        sentences.append(sentence + ("." if row["passed_check"] else ". It failed its check."))
    return "\n".join(sentences)
