"""All that a study of change is given."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from polyseme.errors import InputError
from polyseme.readers.options import DEFAULT_OPTIONS
from polyseme.settings import Setting
from polyseme_analyzer.change.requests import check_shuffles
from polyseme_flows.settings import EncoderSettings, Reading, Seed, Source, Targets

#: In Python, a year is written as a number.
_Period = Annotated[str, Field(coerce_numbers_to_str=True)]


@dataclass(frozen=True, kw_only=True)
class ChangeSettings(EncoderSettings):
    """How far each word's uses in one period lie from those in another, with a test for each."""

    corpus: Targets
    period: Annotated[
        str,
        Setting("each use's period, genre or group (default: period, or grouping)", "COLUMN"),
    ] = ""
    periods: Annotated[
        tuple[_Period, ...],
        Setting("the two to compare, if that column has more", "PERIOD", many="spaced"),
    ] = ()
    word: Annotated[
        str, Setting("which word each row is a use of (default: its lemma or form)", "COLUMN")
    ] = ""
    group: Annotated[
        str, Setting("uses that belong together, such as a document's or an author's", "COLUMN")
    ] = ""
    # Empty, and not None, which is how a DataFrame is recorded.
    gold: Annotated[
        Source,
        Setting("a table of words and their scores of change (default: a usage graph's)", "FILE"),
    ] = ""
    shuffles: Annotated[
        int, Setting("for each word's test (default: enough for the number of words)")
    ] = 0
    seed: Seed = 0
    reading: Reading = DEFAULT_OPTIONS

    def __post_init__(self) -> None:
        if len(self.periods) not in (0, 2) or len(set(self.periods)) < len(self.periods):
            raise InputError(f"--periods takes two different periods, not {list(self.periods)}")
        check_shuffles(self.shuffles, self.seed)
