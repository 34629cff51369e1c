"""What the analyzer is asked, to find out whether a finding survives rewording."""

from dataclasses import dataclass
from typing import Annotated

from polyseme.activations import Selection
from polyseme.errors import InputError
from polyseme.settings import Setting
from polyseme_analyzer.probing.requests import ProbeOptions

#: The label of a rewording that says which of the originals it rewords, counted from 0.
SOURCE = "source"
#: The defaults of the study, which the command line shows without importing it.
MIN_DISTANCE = 0.2
COPY_PENALTIES = (1.0, 2.0)


@dataclass(frozen=True)
class RobustnessRequest:
    """Originals and their rewordings, embedded in the same way and at the same layers."""

    originals: Annotated[Selection, Setting("the original rows")]
    rewordings: Annotated[
        Selection,
        Setting("each has the label source, and inherits all others; left out if it is blank"),
    ]
    options: Annotated[
        ProbeOptions, Setting("cross-validated, with no control task or description length")
    ]

    def __post_init__(self) -> None:
        if self.options.erase:
            raise InputError("no label can be erased in the analysis of rewordings")
        if set(self.originals.layers) != set(self.rewordings.layers):
            raise InputError("select the same layers of the originals and of their rewordings")
