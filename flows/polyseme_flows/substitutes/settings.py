"""All that a study of substitutes is given."""

from dataclasses import dataclass
from typing import Annotated

from polyseme.activations import DEFAULT_MODEL
from polyseme.errors import InputError
from polyseme.readers.options import DEFAULT_OPTIONS
from polyseme.requests.prediction import MOST_WORDS
from polyseme.settings import File, Setting
from polyseme_flows.settings import (
    DependentRows,
    ModelPrecision,
    Reading,
    Seed,
    StartToken,
    Targets,
    WordColumn,
    about_models,
)


@dataclass(frozen=True, kw_only=True)
class SubstitutesSettings:
    """The whole words that a model would put in each target's place, and how senses differ."""

    corpus: Targets
    models: Annotated[
        tuple[File, ...], about_models("a masked or a causal model; give several to compare them")
    ] = (DEFAULT_MODEL,)
    top: Annotated[int, Setting("how many substitutes to list for each target", "N")] = 10
    sense: Annotated[
        str, Setting("each use's sense (default: sense, if it is there)", "COLUMN")
    ] = ""
    word: WordColumn = ""
    group: DependentRows = ""
    shuffles: Annotated[
        int, Setting("the most for each word's test (default: 2,000, or 50 for each word)")
    ] = 0
    seed: Seed = 0
    start_token: StartToken = True
    precision: ModelPrecision = "float32"
    reading: Reading = DEFAULT_OPTIONS

    def __post_init__(self) -> None:
        if not 1 <= self.top <= MOST_WORDS:
            raise InputError(f"--top must be from 1 to {MOST_WORDS:,}, not {self.top}")
        if self.shuffles < 0 or self.seed < 0:
            raise InputError("the shuffles and the seed must be at least 0")
        if self.reading.mask_token:
            raise InputError("substitutes puts in its own mask, so it takes no --mask-token")
