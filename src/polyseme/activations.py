"""What is asked of the embedder, and what describes its answer."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import index
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias, get_args

from polyseme.errors import InputError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Vectors: TypeAlias = "NDArray[np.float32]"
Pooling = Literal["mean", "first", "last"]
Precision = Literal["float32", "bfloat16", "float16", "int8"]

DEFAULT_MODEL = "google-bert/bert-base-uncased"


def parse_layers(layers: str | int | Iterable[int]) -> tuple[int, ...]:
    """``"all"``, ``"0,6,-1"``, a number or some numbers. All layers is the empty tuple."""
    try:
        if isinstance(layers, str):
            return () if layers.strip() == "all" else tuple(map(int, layers.split(",")))
        if numbers := tuple(map(index, layers if isinstance(layers, Iterable) else [layers])):
            return numbers
    except (TypeError, ValueError):
        pass
    raise InputError(f"layers are 'all' or whole numbers such as 0,6,-1, not {layers!r}")


def format_layers(layers: Sequence[int]) -> str:
    if len(layers) > 2 and list(layers) == list(range(layers[0], layers[-1] + 1)):
        return f"{layers[0]}-{layers[-1]}"
    return ",".join(map(str, layers))


@dataclass(frozen=True)
class EmbedSettings:
    """How to turn targets into vectors. Layer 0 is the embedding output, and -1 the last."""

    model: str = DEFAULT_MODEL
    #: Empty for all layers.
    layers: tuple[int, ...] = ()
    pooling: Pooling = "mean"
    special_tokens: bool = True
    #: The most tokens in one pass, special ones included; 0 for the model's own limit.
    window: int = 0
    #: Also keep each text's sum and sum of squares over its tokens, at each of ``layers``.
    token_sums: bool = False
    #: Also keep the vector of every token, at these layers.
    token_layers: tuple[int, ...] = ()
    #: Use the model's architecture with untrained weights, drawn with this seed.
    random_weights: int | None = None
    #: Of the model's arithmetic. Vectors are stored as float32 whatever it is.
    precision: Precision = "float32"
    #: Put ``ModelInfo.start_token``, which counts as a special token, before each text and window.
    start_token: bool = True
    #: Read the model's mask token in a text as the mask, and not as text.
    mask_token: bool = False
    #: Give a decoder each text or window twice, and read the second copy. Others are unaffected.
    repeat_text: bool = False

    def __post_init__(self) -> None:
        if self.pooling not in get_args(Pooling):
            raise InputError(f"pooling is mean, first or last, not {self.pooling!r}")
        if self.precision not in get_args(Precision):
            choices = ", ".join(get_args(Precision))
            raise InputError(f"the precision is one of {choices}, not {self.precision!r}")
        if self.window < 0:
            raise InputError(f"a window is a number of tokens, not {self.window}")

    @property
    def kept_layers(self) -> list[int]:
        """Those of which anything is kept, in order. The layers must have been resolved."""
        return sorted({*self.layers, *self.token_layers})


@dataclass(frozen=True)
class ModelInfo:
    """What is known of a model without loading its weights."""

    name: str
    #: The hub commit; empty for a folder.
    revision: str
    weights_digest: str
    tokenizer_digest: str
    architecture: str
    kind: Literal["encoder", "decoder", "encoder-decoder"]
    #: The number of the last layer. With layer 0 there is one more than this.
    depth: int
    width: int
    max_tokens: int
    #: What goes before a text, for a decoder whose tokenizer puts nothing there. Otherwise empty.
    start_token: str = ""
    #: As it is typed, such as ``[MASK]``. Empty if the model has none.
    mask_token: str = ""
    #: Of the tokenizer as transformers rebuilds it, if that loses rules of its ``tokenizer.json``.
    #: The first release recorded this one.
    rebuilt_tokenizer_digest: str = ""

    def starts(self, settings: EmbedSettings) -> bool:
        """Whether these settings put ``start_token`` before a text."""
        return bool(self.start_token) and settings.start_token and settings.special_tokens

    def repeats(self, settings: EmbedSettings) -> bool:
        """Whether these settings give the model each text twice."""
        return settings.repeat_text and self.kind == "decoder"

    def count_masked(self, texts: Iterable[str]) -> int:
        """How many distinct texts hold the mask token."""
        return sum(self.mask_token in text for text in set(texts)) if self.mask_token else 0

    def mask_warnings(self, texts: Iterable[str], as_mask: bool) -> list[str]:
        count = self.count_masked(texts)
        if count and not as_mask:
            return [
                f"{self.mask_token} is the mask token of {self.name}, but is read as ordinary text "
                f"in {count} text{'s' * (count > 1)}. --mask-token makes it the mask"
            ]
        if as_mask and not count:
            return [f"no text holds {self.mask_token}, which is the mask token of {self.name}"]
        return []

    def resolve_layers(self, layers: Sequence[int]) -> tuple[int, ...]:
        """Layer numbers from 0, in order and without repeats. None given means all."""
        for layer in layers:
            if not -self.depth - 1 <= layer <= self.depth:
                raise InputError(
                    f"{self.name} has no layer {layer}: its layers are 0 to {self.depth} "
                    f"(or -1 to {-self.depth - 1}, counting from the last)"
                )
        return tuple(
            sorted({layer % (self.depth + 1) for layer in layers or range(self.depth + 1)})
        )


class Token(NamedTuple):
    """A piece of the model's vocabulary and the characters that it covers."""

    piece: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Alignment:
    """The tokens behind one example's vector, or the reason that it has none."""

    tokens: tuple[str, ...] = ()
    #: Any of ``overrun``, ``unknown``, ``shared``, ``windowed`` and ``first``.
    flags: tuple[str, ...] = ()
    #: The characters that the model saw.
    window_start: int = 0
    window_end: int = 0
    #: Empty when the example has a vector.
    reason: str = ""


@dataclass(frozen=True)
class InlineVectors:
    """Vectors that were not stored: a row for each alignment without a reason, in order."""

    alignments: list[Alignment]
    layers: dict[int, Vectors]
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class SetInfo:
    """A stored activation set."""

    name: str
    model: ModelInfo
    #: As stored: layers counted from 0, the window in tokens, and ``start_token``,
    #: ``mask_token`` and ``repeat_text`` only where they took effect.
    settings: EmbedSettings
    targets_digest: str
    examples: int
    texts: int
    #: Examples that have a vector, in the shards published so far.
    rows: int
    shards: int
    published_shards: int
    size_bytes: int
    precision: str = "float32"

    @property
    def complete(self) -> bool:
        return self.published_shards == self.shards


@dataclass(frozen=True)
class Selection:
    """What an analysis names: vectors, the corpus that holds their labels, and layers."""

    activation_set: str
    corpus: str
    layers: tuple[int, ...]


@dataclass(frozen=True)
class Extraction:
    """The answer to a request for vectors. The set may hold more layers than were asked for."""

    info: SetInfo
    selection: Selection
    #: 0 when the store already held everything.
    computed_shards: int
    warnings: tuple[str, ...] = ()
