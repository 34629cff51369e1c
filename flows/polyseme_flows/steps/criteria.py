"""What a pair of sentences must meet to count as meaning the same."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

import pandas as pd

from polyseme.errors import ModelError
from polyseme.requests.generator import (
    DEFAULT_JUDGE,
    MULTILINGUAL_JUDGE,
    JudgeRequest,
    Pair,
    Precision,
)
from polyseme_flows.services import Services
from polyseme_flows.steps.facts import changed_facts
from polyseme_flows.steps.facts.lexicons import LEXICONS
from polyseme_flows.steps.filters import Fault
from polyseme_flows.steps.judge_cases import CASES
from polyseme_flows.steps.judges import check_judge, distrust, judge_scores
from polyseme_flows.steps.signatures import model_version

SECOND_JUDGE = "second judge"

#: For a verdict, where both errors count alike, and for what is kept of several candidates, where
#: a wrong yes is the worse. docs/judges.md says what they were chosen on.
_THRESHOLDS = {
    DEFAULT_JUDGE: {"verdict": 1.0, "keeping": 4.0},
    MULTILINGUAL_JUDGE: {"verdict": 0.0, "keeping": 3.0},
}
#: Those of the entailment data that each was trained on, by its model card.
_LANGUAGES = {
    DEFAULT_JUDGE: "en",
    MULTILINGUAL_JUDGE: "ar bn de en es fa fr he hi id it ja ko mr nl pl ps pt ru sv sw ta tr uk "
    "ur vi zh",
}


class Judging(Protocol):
    @property
    def fact_check(self) -> bool: ...
    @property
    def judge_threshold(self) -> float | None: ...
    @property
    def second_judge(self) -> str | None: ...


def judge_for(judge: str, language: str, settings: Judging) -> str:
    """The default judge reads English only, so another takes its place."""
    replaced = settings.fact_check and judge == DEFAULT_JUDGE and language != "en"
    return MULTILINGUAL_JUDGE if replaced else judge


@dataclass(frozen=True)
class Criteria:
    language: str
    judge: str
    threshold: float
    second_judge: str
    fact_check: bool
    precision: Precision

    @staticmethod
    def of(
        judge: str,
        language: str,
        settings: Judging,
        precision: Precision,
        use: Literal["verdict", "keeping"] = "keeping",
    ) -> "Criteria":
        threshold = settings.judge_threshold
        if threshold is None:
            threshold = (
                _THRESHOLDS[judge][use] if settings.fact_check and judge in _THRESHOLDS else 0.0
            )
        second = "" if settings.second_judge in (None, "none") else str(settings.second_judge)
        return Criteria(language, judge, threshold, second, settings.fact_check, precision)

    @property
    def judges(self) -> list[str]:
        return [name for name in (self.judge, self.second_judge) if name]

    def prepare(self, services: Services) -> list[str]:
        """The warnings. No pairs cost nothing, and find out a model that cannot judge."""
        asked = [services.generator.judge(JudgeRequest(name, ())) for name in self.judges]
        return [*(w for found in asked for w in found.warnings), *self._about_language()]

    def _about_language(self) -> Iterable[str]:
        checked = self.language in CASES if self.fact_check else self.language == "en"
        for name in self.judges:
            if name in _LANGUAGES and self.language not in _LANGUAGES[name].split():
                yield (
                    f"the judge {name} was not trained on the language {self.language!r}, so its "
                    "answers may mean little. Read a sample, or choose a judge that knows it"
                )
            elif not checked:
                yield (
                    f"the judge {name} is checked only in English, which does not show that it "
                    f"knows the language {self.language!r}"
                )
        if self.fact_check and self.language not in LEXICONS:
            yield (
                f"numbers, names and other facts are compared only in English and French, and not "
                f"in the language {self.language!r}"
            )

    def checks(self, services: Services) -> list[pd.DataFrame]:
        """Each judge's answers to the built-in check."""
        language = self.language if self.fact_check else "en"
        return [check_judge(services, name, self.precision, language) for name in self.judges]

    def in_facts(self, source: str, text: str) -> list[Fault]:
        changes = changed_facts(source, text, self.language) if self.fact_check else []
        return [Fault(change.kind, detail=change.detail) for change in changes]

    def scores(self, services: Services, pairs: Iterable[Pair]) -> list[float]:
        return list(judge_scores(services, self.judge, pairs, self.precision))

    def by_second_judge(self, services: Services, pairs: Sequence[Pair]) -> list[Fault | None]:
        """Give it only the pairs that pass all else, since it may be the slowest step."""
        if not self.second_judge:
            return [None] * len(pairs)
        return [
            None
            if score > 0
            else Fault(
                SECOND_JUDGE,
                detail="too long" if math.isnan(score) else f"its score is {score:.2f}",
            )
            for score in judge_scores(services, self.second_judge, pairs, self.precision)
        ]


def signed_together(every: Sequence[Criteria], services: Services) -> dict[str, str]:
    """The parts of a signature beyond the judge, for the criteria of one run."""
    parts = {}
    if every[0].fact_check:
        parts["facts"] = "+".join(dict.fromkeys(own.language for own in every))
    if any(own.threshold for own in every):
        parts["threshold"] = "+".join(f"{own.threshold:g}" for own in every)
    if second := every[0].second_judge:
        parts["second_judge"] = model_version(services.generator.describe(second))
    return parts


def criteria_table(every: Iterable[Criteria]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "language": own.language,
            "model": own.judge,
            "threshold": float(own.threshold),
            "second_judge": own.second_judge,
            "facts_compared": own.fact_check and own.language in LEXICONS,
        }
        for own in every
    )


def checked(
    services: Services, every: Iterable[Criteria], trusted: bool
) -> tuple[pd.DataFrame, list[str]]:
    """The check's table. A failure stops the study or, if the judge is ``trusted``, warns."""
    checks = [check for own in every for check in own.checks(services)]
    doubts = list(filter(None, map(distrust, checks)))
    if doubts and not trusted:
        raise ModelError(f"{doubts[0]}. Choose another with --judge-model, or pass --trust-judge")
    return pd.concat(checks).drop_duplicates().reset_index(drop=True), doubts


def details(faults: Iterable[Fault]) -> str:
    return "; ".join(fault.detail for fault in faults if fault.detail)
