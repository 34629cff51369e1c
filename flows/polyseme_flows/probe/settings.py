"""All that a run of the probe study is given."""

from dataclasses import dataclass
from typing import Annotated, Literal

from polyseme.readers.options import DEFAULT_OPTIONS
from polyseme.settings import Setting
from polyseme_analyzer.probing.requests import ProbeOptions
from polyseme_flows.settings import (
    EncoderSettings,
    Reading,
    SavedProbeFile,
    Source,
    Targets,
    released_order,
)


@released_order(
    "corpus options test models layers pooling random_weights save_probe reading precision"
)
@dataclass(frozen=True, kw_only=True)
class ProbeSettings(EncoderSettings):
    """A linear probe for a class or a number at each layer of each model, beside its controls."""

    corpus: Targets
    options: ProbeOptions
    # Empty, and not None, which is how a DataFrame is recorded.
    test: Annotated[Source, Setting("the rows to score (default: cross-validate)", "FILE")] = ""
    random_weights: Annotated[
        bool, Setting("also probe the model untrained", section="further controls")
    ] = False
    save_probe: SavedProbeFile = ""
    reading: Reading = DEFAULT_OPTIONS
    label_as: Annotated[
        Literal["auto", "classes", "numbers"],
        Setting(
            "numbers get a regression. auto takes whole numbers as classes", formerly="classes"
        ),
    ] = "auto"

    @property
    def cross_validates(self) -> bool:
        return isinstance(self.test, str) and not self.test
