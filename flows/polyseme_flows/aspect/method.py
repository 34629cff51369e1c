"""The method of the aspect study."""

from dataclasses import asdict
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from polyseme.corpus import digest, targets_digest
from polyseme.readers.parts import own_columns
from polyseme.readers.rows import quoted
from polyseme.results import Result
from polyseme_analyzer.baselines import BASELINES
from polyseme_analyzer.baselines.requests import BaselinesRequest
from polyseme_flows.aspect.classifiers import Classifiers, Trained
from polyseme_flows.aspect.finding import state_finding
from polyseme_flows.aspect.overlap import count_overlap, describe_tests, overlap_warnings
from polyseme_flows.aspect.pairs import score_pairs, unpaired_warnings
from polyseme_flows.aspect.scoring import RUN, Scored, differences, each_run
from polyseme_flows.aspect.settings import AspectSettings
from polyseme_flows.aspect.splits import Splits, read_splits
from polyseme_flows.services import Services
from polyseme_flows.steps import check_models
from polyseme_flows.steps.predictions import beside
from polyseme_flows.steps.saved_probes import check_saving, mention_probe, write_probe
from polyseme_flows.steps.signatures import added_tokens, model_version, resolved_layers, signature
from polyseme_flows.steps.tables import Tables, of, stack, stack_runs
from polyseme_flows.study import Outcome

_TRAINING = ["model", "method", "seed"]
# What scoring needs of a test row, and a reader does not.
_INTERNAL = ["seen_row", "sentence", "verb", "group", "pair"]


def prepare(settings: AspectSettings, services: Services) -> Splits:
    check_saving(settings)
    services.check_shared_store()
    check_models(services, settings.models, settings.layers)
    return read_splits(settings, services)


def method(settings: AspectSettings, services: Services) -> Outcome:
    splits = prepare(settings, services)
    classifiers = Classifiers(settings, splits, services)
    classifiers.announce_time()
    rows = describe_tests(splits)
    guessed = _baselines(settings, splits, classifiers, rows, services)
    runs = list(product(settings.models, settings.methods, settings.seeds))
    # The probes go first, so that nothing can fail in them after hours of fine-tuning.
    probes = {run: classifiers.probe(run[0], run[2]) for run in runs if run[1] == "probe"}
    trained: dict[tuple[Any, ...], Trained] = {
        run: probes.get(run) or classifiers.fine_tune(*run) for run in runs
    }
    predictions = stack({key: rows.join(own.answers) for key, own in trained.items()}, _TRAINING)

    tables = _score(predictions, guessed, splits)
    tables["overlap"] = count_overlap(rows)
    tables |= stack_runs({key: own.tables for key, own in trained.items()}, _TRAINING)
    tables["predictions"] = predictions = _beside_input(predictions, splits, len(trained))
    wrong = predictions["predicted"] != predictions["label"]
    tables["misclassified"] = predictions[wrong].reset_index(drop=True)

    warnings = _collapse_warnings(tables["seeds"])
    warnings += [warning for corpus in splits.corpora for warning in corpus.warnings]
    warnings += overlap_warnings(tables["overlap"])
    for name in splits.pairs:
        warnings += unpaired_warnings(of(rows, test_set=name), splits.tests[name].source)
    warnings += [warning for own in trained.values() for warning in own.warnings]
    if settings.save_probe:
        model = services.embedder.describe(settings.models[0])
        fitted = [*splits.train.examples, *splits.val.examples]
        write_probe(services, tables["probes"].head(1), model, settings, fitted)
    signed = _sign(settings, splits, tables, classifiers, services)
    return Outcome(state_finding(tables), tables, splits.skipped, warnings, signed)


def _beside_input(predictions: pd.DataFrame, splits: Splits, runs: int) -> pd.DataFrame:
    """Each run has answered every row of every test file, which need not have the same columns."""
    own = pd.concat([own_columns(corpus) for corpus in splits.tests.values()] * runs)
    return beside(predictions.drop(columns=_INTERNAL), own)


def _baselines(
    settings: AspectSettings,
    splits: Splits,
    classifiers: Classifiers,
    rows: pd.DataFrame,
    services: Services,
) -> pd.DataFrame:
    """Their predictions, as methods without a model."""
    parts = {}
    for seed in settings.seeds:
        tests = tuple(classifiers.tests)
        request = BaselinesRequest(classifiers.train, classifiers.val, tests, splits.label, seed)
        found = services.analyzer.run(BASELINES, request, services.on_progress).tables[
            "predictions"
        ]
        for name in found.columns.drop(["test", "example"]):
            parts["", name, seed] = rows.assign(predicted=found[name])
    return stack(parts, _TRAINING)


def _score(
    predictions: pd.DataFrame, guessed: pd.DataFrame, splits: Splits
) -> dict[str, pd.DataFrame]:
    models, baselines = dict(each_run(predictions)), dict(each_run(guessed))
    both = models | baselines

    def beside_lookup(scored: Scored, test_set: str) -> pd.DataFrame:
        lookup = baselines["", "lookup", test_set]
        controls = {
            name: baselines["", name, test_set].right().mean() for name in ("majority", "lookup")
        }
        return pd.DataFrame([scored.summary() | controls | scored.gain_over(lookup)])

    parts = {
        "aspect": {key: beside_lookup(own, key[-1]) for key, own in models.items()},
        "baselines": {key: pd.DataFrame([own.summary()]) for key, own in baselines.items()},
        "seeds": {key: own.seeds() for key, own in models.items()},
        "classes": {key: own.classes() for key, own in both.items()},
        "confusion": {key: own.confusion() for key, own in both.items()},
        "unseen": {key: own.unseen() for key, own in both.items()},
        "verb_only": {key: own.verb_only() for key, own in models.items()},
        "pairs": {key: score_pairs(own) for key, own in both.items() if key[-1] in splits.pairs},
    }
    tables = {name: stack(own, RUN) for name, own in parts.items() if own}
    tables["baselines"] = tables["baselines"].drop(columns="model")
    return tables | {"differences": differences(models)}


def _collapse_warnings(seeds: pd.DataFrame) -> list[str]:
    return [
        f"{row['model']} ({row['method']}, seed {row['seed']}) has collapsed to one label on "
        f"{row['test_set']}: it gives {quoted(row['commonest_prediction'])} to "
        f"{row['its_share']:.0%} of the rows, so its accuracy says nothing of the model"
        for row in seeds[seeds["collapsed"]].to_dict("records")
    ]


def _sign(
    settings: AspectSettings,
    splits: Splits,
    tables: Tables,
    classifiers: Classifiers,
    services: Services,
) -> str:
    models = [services.embedder.describe(model) for model in settings.models]
    data = digest(
        (targets_digest(corpus.examples), [e.labels[splits.label] for e in corpus.examples])
        for corpus in splits.corpora
    )
    parts: dict[str, object] = {
        "model": "+".join(map(model_version, models)),
        "method": "+".join(settings.methods),
    }
    if "probe" in settings.methods:
        parts |= {"layers": resolved_layers(models, settings.layers), "pooling": settings.pooling}
        parts["precision"] = settings.embedding(settings.models[0]).precision
        parts |= added_tokens(classifiers.embedded)
    if settings.fine_tunes:
        parts |= {name: v for name, v in asdict(settings.recipe).items() if name != "precision"}
        parts["training_precision"] = "+".join(tables["checkpoints"]["precision"].unique())
    return signature(
        "aspect",
        **parts,
        data=data[:10],
        label=splits.label,
        split="given",
        seed=",".join(map(str, settings.seeds)),
    )


def mention(result: Result, out: Path) -> list[str]:
    rows = result.tables.get("checkpoints", pd.DataFrame()).to_dict("records")
    line = "Checkpoint: {checkpoint} ({model}, {method}, seed {seed})"
    return [*map(line.format_map, rows), *mention_probe(result, out)]
