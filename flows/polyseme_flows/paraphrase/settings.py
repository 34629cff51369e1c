"""All that a run of the paraphrase study is given."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

from polyseme.errors import InputError
from polyseme.readers.options import DEFAULT_OPTIONS, ReadOptions
from polyseme.requests.generator import BATCH_SIZE, DECODINGS, DEFAULT_GENERATOR, DEFAULT_JUDGE
from polyseme.settings import File, Setting
from polyseme_flows.judging_settings import FactCheck, JudgeThreshold, SecondJudge, check_threshold
from polyseme_flows.settings import (
    BatchSize,
    GeneratorPrecision,
    JudgeModel,
    Seed,
    Source,
    TrustJudge,
    about_models,
)

STARTS = ("free", "continued")

_AXES = "the grid: give several values to compare them"
_axis = partial(Setting, section=_AXES)
_filter = partial(Setting, section="filters")


@dataclass(frozen=True)
class ParaphraseSettings:
    """Write paraphrases of each sentence, and keep those that a judge and the filters accept.

    Several models, prompts or decodings are compared.
    """

    corpora: Annotated[
        tuple[Source, ...],
        Setting("a sentence a line, or a table with a text column", name="corpus", flag="FILE"),
    ]
    models: Annotated[
        tuple[File, ...],
        about_models("a chat model or a sequence-to-sequence paraphraser", section=_AXES),
    ] = (DEFAULT_GENERATOR,)
    decodings: Annotated[
        tuple[str, ...],
        _axis("how to search (default: light)", name="decoding", choices=tuple(DECODINGS)),
    ] = ()
    examples: Annotated[tuple[int, ...], _axis("how many to show (default: 4)")] = ()
    example_sets: Annotated[
        tuple[str, ...],
        _axis("which to show (default: the prompt's first)", "NAME", name="example_set"),
    ] = ()
    starts: Annotated[
        tuple[str, ...],
        _axis("whether the answer is begun (default: continued)", name="start", choices=STARTS),
    ] = ()
    grid: Annotated[
        bool,
        _axis(
            "for each of these that is not given, take every value: all decodings, 0, 1 and 4 "
            "examples of each set, free and continued"
        ),
    ] = False
    prompt_file: Annotated[
        File | None, Setting("a prompt and its example sets, as JSON", "FILE")
    ] = None
    prefix: Annotated[
        str | None, Setting("for an encoder-decoder (default: 'paraphrase: ' for T5)", "TEXT")
    ] = None
    max_new_tokens: Annotated[int, Setting("the longest answer")] = 100
    candidates: Annotated[
        int | None,
        Setting("how many of a search's best beams count (default: all, or 1 when comparing)"),
    ] = None
    judge_model: JudgeModel = DEFAULT_JUDGE
    trust_judge: TrustJudge = False
    toxicity_model: Annotated[File | None, _filter("a classifier (default: none)", "MODEL")] = None
    toxicity_label: Annotated[str, _filter("its class that means toxic", "NAME")] = ""
    max_toxicity: Annotated[float, _filter("the most that is kept", "P")] = 0.5
    language: Annotated[
        str | None, _filter("ISO 639, such as en (default: identified for each file)", "CODE")
    ] = None
    review: Annotated[
        Source | None, _filter("an earlier run's review table, with decisions", "FILE")
    ] = None
    precision: GeneratorPrecision = "float32"
    batch_size: BatchSize = BATCH_SIZE
    seed: Seed = 0
    reading: Annotated[
        ReadOptions,
        Setting(
            section="reading the sentences",
            only=("text_column", "sheet", "encoding", "strict", "where", "by"),
        ),
    ] = DEFAULT_OPTIONS
    fact_check: FactCheck = True
    judge_threshold: JudgeThreshold = None
    second_judge: SecondJudge = None
    openings: Annotated[
        int,
        Setting("how many further answers must each begin otherwise, unless comparing", formerly=0),
    ] = 3
    offer: Annotated[
        int, _filter("the most paraphrases of a sentence, the most varied; 0 for all", formerly=0)
    ] = 3

    def __post_init__(self) -> None:
        check_threshold(self.judge_threshold)
        for name in ("openings", "offer"):
            if getattr(self, name) < 0:
                raise InputError(f"{name} must be 0 or more, not {getattr(self, name)}")
        if not self.corpora:
            raise InputError("at least one file of sentences is needed")
        axes = (("decoding", self.decodings, tuple(DECODINGS)), ("start", self.starts, STARTS))
        for name, given, choices in axes:
            for value in given:
                if value not in choices:
                    raise InputError(f"the {name} is one of {', '.join(choices)}, not {value!r}")
        if self.candidates is not None and self.candidates < 1:
            raise InputError(f"at least 1 candidate is needed, not {self.candidates}")
        if not 0 <= self.max_toxicity <= 1:
            raise InputError(f"the most toxicity is from 0 to 1, not {self.max_toxicity}")
        if self.seed < 0:
            raise InputError("the seed must be at least 0")
