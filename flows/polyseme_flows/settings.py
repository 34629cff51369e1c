"""The settings that studies share. Importing this is cheap, since a command's --help does."""

import os
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import partial, wraps
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from polyseme.activations import DEFAULT_MODEL, EmbedSettings, Pooling, Precision, parse_layers
from polyseme.errors import InputError
from polyseme.models.devices import Backend
from polyseme.readers.options import ReadOptions
from polyseme.requests import generator
from polyseme.settings import TABLE, File, Setting

PathLike = str | os.PathLike[str]
Kind = TypeVar("Kind", bound=type)

if TYPE_CHECKING:
    import pandas as pd

    _Table = str | pd.DataFrame
else:
    _Table = str


def as_source(corpus: object) -> _Table:
    if isinstance(corpus, str | os.PathLike):
        return str(corpus)
    if corpus is None:
        raise InputError("the corpus was a DataFrame, which is not saved: run it from Python")
    from polyseme.readers.lists import as_frame

    return as_frame(corpus)


class _AsSource:
    """pydantic's marks for it, made when pydantic asks: a command that needs none is quicker."""

    passes_text = True

    def __get_pydantic_core_schema__(self, kind: Any, handler: Any) -> Any:
        from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

        written = PlainSerializer(lambda source: source if isinstance(source, str) else None)
        marks = PlainValidator(as_source), written, WithJsonSchema({"type": "string"})
        return handler.generate_schema(Annotated[kind, *marks])


#: A setting that names a file. A DataFrame or a list can stand in, and is recorded as null.
Source = Annotated[_Table, TABLE, _AsSource()]

of_model = partial(Setting, section="the model")
#: For a study's own help on ``models``, or another default.
about_models = partial(of_model, metavar="MODEL", name="model", positional=True)
about_layers = partial(
    of_model,
    "0 is the embedding output and -1 the last layer",
    "all|0,6,-1",
    parse=parse_layers,
    empty="all",
)

Targets = Annotated[
    Source, Setting("sentences with their targets: a table, CoNLL-U or SemCor", flag="CORPUS")
]
Reading = Annotated[ReadOptions, Setting(section="reading the corpus")]
_UNDIVIDED = tuple(own.name for own in fields(ReadOptions) if own.name != "by")
#: For a command that is no study, and so has no result to give for each part.
Undivided = Annotated[ReadOptions, Setting(section="reading the corpus", only=_UNDIVIDED)]
Seed = Annotated[int, Setting("for all that is random")]
NoResamples = Annotated[int, Setting("has no effect: the intervals need no resampling")]
Models = Annotated[
    tuple[File, ...], about_models("a hub name or a folder; give several to compare them")
]
Layers = Annotated[tuple[int, ...], about_layers()]
StartToken = Annotated[
    bool,
    of_model(
        "put a start token before the text of a causal model whose tokenizer adds none",
        formerly=False,
    ),
]
RepeatText = Annotated[
    bool, of_model("give a causal model each text twice, so that it has seen what follows a target")
]
ModelPrecision = Annotated[
    Precision, of_model("of the model's arithmetic; any other is faster and less exact")
]
SavedProbeFile = Annotated[
    File, Setting("write the best layer's probe, for apply-probe", "FILE.safetensors")
]
GeneratorPrecision = Annotated[
    generator.Precision, Setting("bfloat16 halves the memory, and is slow on most CPUs")
]
BatchSize = Annotated[int, Setting("the most searches at once; fewer take less memory")]
WordColumn = Annotated[
    str, Setting("what each row is a use of (default: lemma, word or the target)", "COLUMN")
]
DependentRows = Annotated[
    str, Setting("rows that are no independent evidence, such as a document's", "COLUMN")
]
JudgeModel = Annotated[File, Setting("an NLI classifier, or a causal model for ParaPLUIE", "MODEL")]
TrustJudge = Annotated[bool, Setting("go on if the judge fails its check")]


@dataclass(frozen=True, kw_only=True)
class ModelSettings:
    """Which models give the vectors, and from where in them."""

    models: Models = (DEFAULT_MODEL,)
    layers: Layers = ()
    pooling: Annotated[Pooling, of_model("which of a target's tokens give its vector")] = "mean"
    start_token: StartToken = True
    repeat_text: RepeatText = False

    def embedding(self, model: str, **changes: Any) -> EmbedSettings:
        """What to ask of the embedder for one of the models."""
        given: dict[str, Any] = {"start_token": self.start_token, "repeat_text": self.repeat_text}
        return replace(EmbedSettings(model, self.layers, self.pooling), **given | changes)


@dataclass(frozen=True, kw_only=True)
class EncoderSettings(ModelSettings):
    """The base for a study that reads vectors: models, layers, pooling, start token, precision."""

    precision: ModelPrecision = "float32"

    def embedding(self, model: str, **changes: Any) -> EmbedSettings:
        return super().embedding(model, **{"precision": self.precision} | changes)


def _device(given: object) -> str:
    """One of torch's will do."""
    return str(given or "auto")


_where = partial(Setting, section="where it runs")
_Address = Annotated[
    str | None, _where("use this running service; separate replicas with commas", "HOST:PORT")
]


@dataclass(frozen=True)
class Endpoints:
    """A service without an address runs in this process, on ``store`` and ``device``."""

    store: Annotated[
        File | None,
        _where(
            "where finished work is kept (default: POLYSEME_STORE, or your cache folder)", "DIR"
        ),
    ] = None
    device: Annotated[str, _where("auto, cpu, cuda, cuda:N or mps", parse=_device)] = "auto"
    embedder: _Address = None
    analyzer: _Address = None
    generator: _Address = None
    backend: Annotated[
        Backend, _where("what runs an encoder; torch does without padding where it can")
    ] = "torch"


def released_order(names: str) -> Callable[[Kind], Kind]:
    """Let a settings class take these fields by position, as it did in the first release."""

    def decorate(kind: Any) -> Any:
        by_name = kind.__init__

        @wraps(by_name)
        def by_position(self: object, *values: Any, **named: Any) -> None:
            order = names.split()[: len(values)]
            by_name(self, **dict(zip(order, values, strict=True)), **named)

        kind.__init__ = by_position
        return kind

    return decorate
