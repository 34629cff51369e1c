"""All that a run of the judge study is given."""

from dataclasses import dataclass
from typing import Annotated

from polyseme.errors import InputError
from polyseme.readers.options import DEFAULT_OPTIONS, PAIR_COLUMNS, ReadOptions
from polyseme.requests.generator import DEFAULT_JUDGE
from polyseme.settings import File, Setting
from polyseme_flows.judging_settings import FactCheck, JudgeThreshold, SecondJudge, check_threshold
from polyseme_flows.settings import GeneratorPrecision, Source, about_models


@dataclass(frozen=True)
class JudgeSettings:
    """Say whether pairs of sentences mean the same and, given labels, measure the judge."""

    pairs: Annotated[
        Source, Setting("a table with sentence1, sentence2, and optionally label", flag="PAIRS")
    ]
    models: Annotated[
        tuple[File, ...],
        about_models("an NLI classifier, a causal model or a Flan model; several are compared"),
    ] = (DEFAULT_JUDGE,)
    columns: Annotated[
        tuple[str, ...], Setting("those of the two sentences", "A,B", many="commas")
    ] = PAIR_COLUMNS
    label: Annotated[
        str | None, Setting("1 or yes for a paraphrase (default: label, if it is there)", "COLUMN")
    ] = None
    precision: GeneratorPrecision = "float32"
    seed: Annotated[int, Setting("has no effect: nothing here is drawn at random")] = 0
    reading: Annotated[
        ReadOptions,
        Setting(section="reading the pairs", only=("sheet", "encoding", "strict", "where", "by")),
    ] = DEFAULT_OPTIONS
    fact_check: FactCheck = True
    judge_threshold: JudgeThreshold = None
    second_judge: SecondJudge = None
    language: Annotated[
        str | None, Setting("ISO 639, such as fr (default: identified)", "CODE")
    ] = None

    def __post_init__(self) -> None:
        check_threshold(self.judge_threshold)
        if self.seed < 0:
            raise InputError("the seed must be at least 0")
