"""All that a study of patching is given."""

from dataclasses import dataclass
from typing import Annotated

from polyseme.activations import Precision
from polyseme.errors import InputError
from polyseme.readers.options import DEFAULT_OPTIONS, ReadOptions
from polyseme.requests.patching import check_draws
from polyseme.settings import File, Setting
from polyseme_flows.settings import Layers, Seed, Source, about_models, of_model

DEFAULT_MODEL = "openai-community/gpt2"
_READING = ("sheet", "encoding", "strict", "where", "by")


@dataclass(frozen=True, kw_only=True)
class PatchSettings:
    """Put one sentence's state into another at each layer, and measure what the answer does."""

    pairs: Annotated[
        Source, Setting("a table with base, source, base_answer and source_answer", flag="PAIRS")
    ]
    models: Annotated[
        tuple[File, ...],
        about_models(
            f"a causal or a masked model; give several to compare them (default: {DEFAULT_MODEL}, "
            "or the probe's)"
        ),
    ] = ()
    layers: Layers = ()
    probe: Annotated[
        File, Setting("patch and remove only what this saved probe reads", "FILE.safetensors")
    ] = ""
    draws: Annotated[int, Setting("the random subspaces beside a probe's")] = 49
    group: Annotated[
        str, Setting("pairs that belong together, such as those of one item", "COLUMN")
    ] = ""
    start_token: Annotated[
        bool, of_model("put a start token before a causal model's text; a probe decides for itself")
    ] = True
    window: Annotated[
        int, of_model("the most tokens in one pass (default: the model's limit)", "TOKENS")
    ] = 0
    precision: Annotated[
        Precision, of_model("of the model's arithmetic; any other is faster and less exact")
    ] = "float32"
    seed: Seed = 0
    reading: Annotated[ReadOptions, Setting(section="reading the pairs", only=_READING)] = (
        DEFAULT_OPTIONS
    )

    def __post_init__(self) -> None:
        check_draws(self.draws)
        if min(self.seed, self.window) < 0:
            raise InputError("the seed and the window must be at least 0")
        if self.probe and len(self.models) > 1:
            raise InputError("a probe belongs to one model, and several are given")
