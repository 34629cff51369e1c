"""From fitted probes to the analysis's tables."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from polyseme.analyses import Findings
from polyseme.corpus import Example
from polyseme_analyzer.intervals import LARGEST_SHARE
from polyseme_analyzer.senses.baselines import baselines
from polyseme_analyzer.senses.cases import cases, predictions
from polyseme_analyzer.senses.frequency import by_frequency, correlations
from polyseme_analyzer.senses.intervals import Intervals
from polyseme_analyzer.senses.requests import GAINS, SenseProbes
from polyseme_analyzer.senses.splits import Split
from polyseme_analyzer.senses.tasks import THRESHOLDS, Tally, Task
from polyseme_analyzer.senses.tuning import Tested, Trial

_Record = dict[str, object]
#: By representation or baseline, and then by metric.
_Tallies = Mapping[str, Mapping[str, Tally]]


class Probed(NamedTuple):
    """One task on one representation."""

    trials: list[Trial]
    #: Under its own best penalty.
    tuned: Tested
    #: Under the contextual probe's, unless that fit was spared.
    shared: Tested | None


class SenseTables:
    def __init__(
        self, targets: pd.DataFrame, examples: Sequence[Example], split: Split, request: SenseProbes
    ) -> None:
        self._examples, self._split, self._request = examples, split, request
        self._targets, self._test = targets, targets.iloc[split.test]
        self._on_test = Intervals(self._test, request.split)
        self._on_validation = Intervals(targets.iloc[split.validation], request.split)
        self._parts: dict[str, list[pd.DataFrame]] = defaultdict(list)
        #: For each task, the last layer that was added and its tallies.
        self._below: dict[str, tuple[int, _Tallies]] = {}

    def add(self, layer: int, task: Task, probed: Mapping[str, Probed]) -> None:
        """``probed`` is by representation. Layers come in ascending order."""

        def keep(name: str, table: pd.DataFrame, **more: str) -> None:
            keys: dict[str, int | str] = {"layer": layer, "split": self._request.split}
            keys |= {"task": task.name, **more}
            if len(table):
                self._parts[name].append(table.assign(**keys)[[*keys, *table.columns]])

        tuned = {name: own.tuned for name, own in probed.items()}
        tallies = {name: own.tallies for name, own in tuned.items()}
        controls = baselines(task, self._targets, tuned["static"].fitted, self._split.test)
        keep("senses", pd.DataFrame(self._scores(task, probed, controls)))
        keep("gains", pd.DataFrame(self._gains(probed)))
        if below := self._below.get(task.name):
            keep("layer_differences", pd.DataFrame(self._steps(tallies, *below)))
        self._below[task.name] = layer, tallies
        keep("penalties", pd.DataFrame(self._penalties(probed)), metric=task.metric)
        for metric in tallies["static"]:
            scored = {name: own[metric] for name, own in (tallies | controls).items()}
            binned = by_frequency(self._test, scored)
            keep("frequency", binned, metric=metric)
            keep("correlations", correlations(binned, self._request), metric=metric)
        if task.multilabel:
            keep("thresholds", pd.DataFrame(self._thresholds(task, tuned)))
        elif layer == max(self._request.selection.layers):
            predicted = predictions(self._test, task, tuned)
            keep("predictions", predicted)
            keep("examples", cases(predicted, self._examples, self._request.seed))

    def findings(self) -> Findings:
        tables = {name: pd.concat(parts, ignore_index=True) for name, parts in self._parts.items()}
        warnings = []
        stopped = tables["senses"].query("not converged")["task"].unique().tolist()
        if stopped and not self._request.plain_adam:
            warnings.append(
                f"probes for {', '.join(stopped)} stopped short of their optimum (see the column "
                "converged). Raise --passes to see whether a figure still moves"
            )
        if self._on_test.unit != "document":
            warnings.append(
                f"the {self._request.split} split tests on one document, so intervals take its "
                "sentences to be independent and say nothing of other documents"
            )
        if tables["senses"]["low"].isna().all():
            warnings.append(
                f"over {LARGEST_SHARE:.0%} of the test targets of the {self._request.split} split "
                f"are in one {self._on_test.unit}, so its scores and gains have no interval"
            )
        return Findings(tables, warnings)

    def _scores(
        self, task: Task, probed: Mapping[str, Probed], controls: _Tallies
    ) -> Iterator[_Record]:
        for name, (_, tuned, shared) in probed.items():
            for metric, tally in tuned.tallies.items():
                others = {control: own[metric] for control, own in controls.items()}
                yield {
                    "representation": name,
                    "metric": metric,
                    **self._on_test.of(tally),
                    **{control: own.rate for control, own in others.items()},
                    "l2": tuned.l2,
                    "threshold": tuned.rule if task.multilabel else math.nan,
                    "discount": math.nan if task.multilabel else tuned.rule,
                    "plain_value": tuned.plain[metric].rate,
                    "converged": tuned.answers.converged,
                    "shared_value": shared.tallies[metric].rate if shared else math.nan,
                    "shared_l2": probed["contextual"].tuned.l2,
                    "training_rows": len(tuned.fitted),
                    "method": tuned.answers.method,
                    "iterations": tuned.answers.iterations,
                    **self._on_test.over(tally, others),
                }

    def _gains(self, probed: Mapping[str, Probed]) -> Iterator[_Record]:
        for metric in probed["static"].tuned.tallies:
            for gain, pair in GAINS.items():
                for penalty in ("tuned", "shared"):
                    new, old = (getattr(probed[name], penalty) for name in pair)
                    if new and old:
                        estimate = self._on_test.of(new.tallies[metric], old.tallies[metric])
                        yield {"metric": metric, "gain": gain, "penalty": penalty, **estimate}

    def _steps(self, tallies: _Tallies, lower: int, below: _Tallies) -> Iterator[_Record]:
        # Static vectors are those of layer 0 at either layer.
        for name in ("contextual", "whitened"):
            for metric, tally in tallies[name].items():
                keys = {"representation": name, "metric": metric, "minus_layer": lower}
                yield {**keys, **self._on_test.of(tally, below[name][metric])}

    def _penalties(self, probed: Mapping[str, Probed]) -> Iterator[_Record]:
        for number, trial in enumerate(probed["static"].trials):
            tallies = {name: own.trials[number].tally for name, own in probed.items()}
            for measure, names in ({name: (name,) for name in probed} | GAINS).items():
                estimate = self._on_validation.of(*(tallies[name] for name in names))
                keys = {"l2": trial.l2, "measure": measure}
                yield {**keys, **estimate, "training_rows": trial.fitted_rows}

    def _thresholds(self, task: Task, tuned: Mapping[str, Tested]) -> Iterator[_Record]:
        for name, tested in tuned.items():
            for threshold in THRESHOLDS:
                tallies = task.tallies(self._split.test, tested.answers.values, threshold)
                rates = {metric: tally.rate for metric, tally in tallies.items()}
                yield {"representation": name, "threshold": threshold, **rates}
