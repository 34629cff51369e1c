"""All that a study of surprisal is given."""

from dataclasses import dataclass
from typing import Annotated

from polyseme.errors import InputError
from polyseme.readers.options import DEFAULT_OPTIONS
from polyseme.settings import File, Setting
from polyseme_flows.settings import (
    ModelPrecision,
    Reading,
    StartToken,
    Targets,
    about_models,
    of_model,
)


@dataclass(frozen=True, kw_only=True)
class SurprisalSettings:
    """The surprisal in bits of each target, or of every word, and how conditions differ in it."""

    corpus: Targets
    models: Annotated[
        tuple[File, ...], about_models("a causal or a masked model; give several to compare them")
    ] = ("openai-community/gpt2",)
    group: Annotated[
        str, Setting("the item or document of each row; --by then compares within it", "COLUMN")
    ] = ""
    window: Annotated[
        int, of_model("the most tokens that the model sees (default: its own limit)", "N")
    ] = 0
    start_token: StartToken = True
    precision: ModelPrecision = "float32"
    reading: Reading = DEFAULT_OPTIONS

    def __post_init__(self) -> None:
        if self.window < 0:
            raise InputError(f"--window is a number of tokens, not {self.window}")
        if self.reading.mask_token:
            raise InputError("surprisal puts in its own masks, so it takes no --mask-token")
