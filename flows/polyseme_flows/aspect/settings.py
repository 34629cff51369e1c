"""All that a run of the aspect study is given."""

from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Any, Literal

from polyseme.activations import EmbedSettings, Precision
from polyseme.errors import InputError
from polyseme.readers.options import DEFAULT_OPTIONS
from polyseme.requests.tuning import Recipe, parse_seeds
from polyseme.settings import Setting
from polyseme_flows.settings import (
    ModelSettings,
    NoResamples,
    Reading,
    SavedProbeFile,
    Seed,
    Source,
    released_order,
)

Method = Literal["probe", "marked", "unmarked"]

_SEEDS = "how many seeds to run, from the seed on, or the seeds themselves"
_file = partial(Setting, metavar="FILE", positional=True)


def _seeds(
    seeds: Annotated[int | tuple[int, ...], Setting(_SEEDS)] = 1, seed: Seed = 0
) -> tuple[int, ...]:
    return parse_seeds(seeds, seed)


def _typed_seeds(
    seeds: Annotated[
        tuple[int, ...],
        Setting(_SEEDS, "N|A,B", many="spaced", parse=lambda words: ",".join(words).split(",")),
    ] = (1,),
    seed: Seed = 0,
) -> tuple[int, ...]:
    return parse_seeds(seeds if len(seeds) > 1 else seeds[0], seed)


@released_order(
    "train val tests pairs label models methods seeds layers pooling recipe resamples save_probe "
    "reading"
)
@dataclass(frozen=True, kw_only=True)
class AspectSettings(ModelSettings):
    """Train classifiers of a word in its sentence, and score them beside baselines."""

    train: Annotated[Source, _file("targets with their labels")]
    val: Annotated[Source, _file("the rows that choose a layer or an epoch")]
    tests: Annotated[
        tuple[Source, ...], _file("the rows to score", name="test", many="spaced")
    ] = ()
    pairs: Annotated[
        tuple[Source, ...], Setting("test files of minimal pairs", "FILE", many="spaced")
    ] = ()
    label: Annotated[str, Setting("what to predict", "COLUMN")] = "label"
    methods: Annotated[
        tuple[Method, ...],
        Setting(
            "a frozen probe, or fine-tuning with or without the target marked",
            name="method",
            many="spaced",
        ),
    ] = ("probe",)
    seeds: Annotated[
        tuple[int, ...], Setting("one run with each", keywords=_seeds, flags=_typed_seeds)
    ] = (0,)
    recipe: Annotated[Recipe, Setting(section="fine-tuning")] = field(default_factory=Recipe)
    resamples: NoResamples = 2000
    save_probe: SavedProbeFile = ""
    reading: Reading = DEFAULT_OPTIONS

    def __post_init__(self) -> None:
        if not self.tests and not self.pairs:
            raise InputError("at least one test file is needed")
        for name, values in (("method", self.methods), ("seed", self.seeds)):
            if not values or len(set(values)) < len(values):
                raise InputError(
                    f"at least one {name} is needed, and each once: not {list(values)}"
                )
        if min(self.seeds) < 0 or self.resamples < 1:
            raise InputError("resamples must be at least 1, and each seed at least 0")
        if self.save_probe and "probe" not in self.methods:
            raise InputError("--save-probe needs --method probe")
        if self.reading.mask_token and self.fine_tunes:
            raise InputError("--mask-token is for --method probe: fine-tuning reads a mask as text")
        if self.repeat_text and self.fine_tunes:
            raise InputError("--repeat-text is for --method probe: fine-tuning reads a text once")

    @property
    def fine_tunes(self) -> bool:
        return self.methods != ("probe",)

    @property
    def probe_precision(self) -> Precision:
        """A frozen model's precision is reduced only by request."""
        return "float32" if self.recipe.precision == "auto" else self.recipe.precision

    def embedding(self, model: str, **changes: Any) -> EmbedSettings:
        return super().embedding(model, **{"precision": self.probe_precision} | changes)
