"""All that a study of words' meanings is given."""

from dataclasses import dataclass, field
from typing import Annotated

from polyseme.errors import InputError
from polyseme.readers.options import DEFAULT_OPTIONS
from polyseme.settings import Setting
from polyseme_analyzer.induction.requests import InductionOptions
from polyseme_analyzer.meanings.requests import Overlap
from polyseme_flows.settings import (
    DependentRows,
    EncoderSettings,
    Reading,
    Seed,
    Source,
    Targets,
    WordColumn,
)


@dataclass(frozen=True, kw_only=True)
class MeaningsSettings(EncoderSettings):
    """How well each layer tells each word's senses apart. With no senses given, it finds them."""

    corpus: Targets
    sense: Annotated[str, Setting("each use's sense (default: find the senses)", "COLUMN")] = ""
    word: WordColumn = ""
    group: DependentRows = ""
    # Empty, and not None, which is how a DataFrame is recorded.
    test: Annotated[
        Source, Setting("the rows to score (default: hold out each use in turn)", "FILE")
    ] = ""
    split: Annotated[
        str, Setting("score the rows that say test here, and learn from the others", "COLUMN")
    ] = ""
    overlap: Overlap = "drop"
    shuffles: Annotated[
        int, Setting("the most for each word's test (default: 2,000, or 50 for each word)")
    ] = 0
    seed: Seed = 0
    reading: Reading = DEFAULT_OPTIONS
    induction: InductionOptions = field(default_factory=InductionOptions)

    def __post_init__(self) -> None:
        if self.has_test_file and self.split:
            raise InputError("--test and --split both name the rows to score: give one")
        if (self.has_test_file or self.split) and not self.sense:
            raise InputError("--test and --split score known senses: name their column, --sense")
        if self.shuffles < 0 or self.seed < 0:
            raise InputError("the shuffles and the seed must be at least 0")

    @property
    def has_test_file(self) -> bool:
        return not isinstance(self.test, str) or bool(self.test)
