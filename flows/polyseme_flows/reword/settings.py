"""All that a run of the reword study is given."""

from dataclasses import dataclass
from typing import Annotated

from polyseme.errors import InputError
from polyseme.readers.labels import label_key
from polyseme.readers.options import DEFAULT_OPTIONS
from polyseme.requests.generator import (
    BATCH_SIZE,
    DEFAULT_GENERATOR,
    DEFAULT_JUDGE,
    MarkedSentence,
    RewordRequest,
)
from polyseme.settings import File, Setting
from polyseme_analyzer.probing.requests import ProbeOptions
from polyseme_analyzer.rewording.requests import COPY_PENALTIES, MIN_DISTANCE
from polyseme_flows.judging_settings import FactCheck, JudgeThreshold, SecondJudge, check_threshold
from polyseme_flows.settings import (
    BatchSize,
    EncoderSettings,
    GeneratorPrecision,
    JudgeModel,
    NoResamples,
    Reading,
    Seed,
    Targets,
    TrustJudge,
    released_order,
)


@released_order(
    "corpus label group models layers pooling precision generator_model judge_model trust_judge "
    "min_distance copy_penalties num_beams max_new_tokens generator_precision batch_size folds "
    "resamples seed reading"
)
@dataclass(frozen=True, kw_only=True)
class RewordSettings(EncoderSettings):
    """Reword each sentence but for its target, and measure what that changes at each layer.

    That is how far the target's vector moves, and what becomes of a probe.
    """

    corpus: Targets
    label: Annotated[str, Setting("what a rewording should leave as it is", "COLUMN")]
    group: Annotated[str, Setting("rows that share it stay in one fold", "COLUMN")] = ""
    generator_model: Annotated[
        File, Setting("a chat model or a sequence-to-sequence paraphraser", "MODEL")
    ] = DEFAULT_GENERATOR
    judge_model: JudgeModel = DEFAULT_JUDGE
    trust_judge: TrustJudge = False
    min_distance: Annotated[
        float, Setting("the least normalised Levenshtein distance from the source")
    ] = MIN_DISTANCE
    copy_penalties: Annotated[
        tuple[float, ...],
        Setting(
            "on words that copy the source; each further one is a further try at the sentences "
            "that still have no rewording",
            name="copy_penalty",
        ),
    ] = COPY_PENALTIES
    num_beams: Annotated[int, Setting("of each search")] = RewordRequest.num_beams
    max_new_tokens: Annotated[int, Setting("a longer sentence is not reworded")] = (
        RewordRequest.max_new_tokens
    )
    generator_precision: GeneratorPrecision = "float32"
    batch_size: BatchSize = BATCH_SIZE
    folds: Annotated[int, Setting("for cross-validation")] = ProbeOptions.folds
    resamples: NoResamples = ProbeOptions.resamples
    seed: Seed = 0
    reading: Reading = DEFAULT_OPTIONS
    fact_check: FactCheck = True
    judge_threshold: JudgeThreshold = None
    second_judge: SecondJudge = None
    openings: Annotated[
        int, Setting("how many further searches must each begin otherwise", formerly=0)
    ] = 3

    def __post_init__(self) -> None:
        check_threshold(self.judge_threshold)
        if self.openings < 0:
            raise InputError(f"openings must be 0 or more, not {self.openings}")
        if not 0 <= self.min_distance <= 1:
            raise InputError(f"the least distance is from 0 to 1, not {self.min_distance}")
        if not self.copy_penalties:
            raise InputError("at least one copy penalty is needed")
        for penalty in self.copy_penalties:
            self.request((), penalty)
        self.probe_options()

    def request(
        self,
        sentences: tuple[MarkedSentence, ...],
        copy_penalty: float,
        openings: tuple[str, ...] = (),
        language: str = "en",
    ) -> RewordRequest:
        return RewordRequest(
            self.generator_model,
            sentences,
            self.num_beams,
            copy_penalty,
            self.max_new_tokens,
            self.generator_precision,
            self.batch_size,
            openings,
            language if self.fact_check else "en",
        )

    def probe_options(self) -> ProbeOptions:
        return ProbeOptions(
            label_key(self.label),
            label_key(self.group),
            self.folds,
            control_task=False,
            resamples=self.resamples,
            seed=self.seed,
        )
