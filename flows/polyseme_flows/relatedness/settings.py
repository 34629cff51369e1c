"""All that a run of the relatedness study is given."""

from dataclasses import dataclass
from typing import Annotated

from polyseme.errors import InputError
from polyseme.readers.options import DEFAULT_OPTIONS
from polyseme.settings import Setting
from polyseme_flows.settings import EncoderSettings, Reading, Seed, Source


@dataclass(frozen=True, kw_only=True)
class RelatednessSettings(EncoderSettings):
    """How well the cosine of two uses follows people's ratings or labels, at each layer."""

    pairs: Annotated[
        Source,
        Setting(
            "a table with sentence1, sentence2 and their targets; WiC; or word usage graphs",
            flag="PAIRS",
        ),
    ]
    rating: Annotated[
        tuple[str, ...],
        Setting(
            "numbers that rise with relatedness, or same-or-different labels; "
            "give several if each rater has a column",
            "COLUMN",
        ),
    ]
    # Empty, and not None, which is how a DataFrame is recorded.
    test: Annotated[
        Source, Setting("the pairs to score, with all that is fitted taken from PAIRS", "FILE")
    ] = ""
    rater: Annotated[str, Setting("who gave the rating, if each has its own row", "COLUMN")] = ""
    same: Annotated[
        str,
        Setting("the one of two labels that means the same sense (default: T, yes, 1)", "LABEL"),
    ] = ""
    word: Annotated[
        str, Setting("what the intervals resample (default: the lemma or the target)", "COLUMN")
    ] = ""
    seed: Seed = 0
    reading: Reading = DEFAULT_OPTIONS

    def __post_init__(self) -> None:
        if not self.rating or len(set(self.rating)) < len(self.rating):
            raise InputError("give --rating once for each column of ratings")
        if self.rater and len(self.rating) > 1:
            raise InputError("raters have rows, with --rater, or columns, with several --rating")
        if self.seed < 0:
            raise InputError(f"the seed must be at least 0, not {self.seed}")

    @property
    def sources(self) -> list[Source]:
        """The pairs, and then the test pairs, if there are any."""
        untested = isinstance(self.test, str) and not self.test
        return [self.pairs] if untested else [self.pairs, self.test]
