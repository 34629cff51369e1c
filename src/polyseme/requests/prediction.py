"""What is asked of a model's output head. ``Embedder.predict`` answers each with tables.

In those tables ``example`` is an index into the corpus. Every example has a row, in order, whose
``reason`` is empty unless it could not be used. Its ``flags`` are any of ``overrun``, ``unknown``
and ``windowed``, and they and its ``tokens`` are joined by spaces.
"""

from dataclasses import dataclass
from typing import ClassVar, Literal

from polyseme.activations import EmbedSettings, Precision
from polyseme.errors import InputError

MOST_WORDS = 1000


@dataclass(frozen=True, kw_only=True)
class Prediction:
    """A subclass is one kind of pass. JSON must be able to hold its fields."""

    #: The name by which the embedder knows it.
    kind: ClassVar[str]

    model: str
    #: As ``Embedder.upload`` named it.
    corpus: str = ""
    #: The most tokens in one pass, special ones included; 0 for the model's own limit.
    window: int = 0
    precision: Precision = "float32"
    #: Without one, a causal model cannot predict the first token of a text.
    start_token: bool = True

    @property
    def embedding(self) -> EmbedSettings:
        """How the model reads a text."""
        return EmbedSettings(
            self.model,
            (-1,),
            window=self.window,
            precision=self.precision,
            start_token=self.start_token,
        )


@dataclass(frozen=True, kw_only=True)
class CheckHead(Prediction):
    """``head``: its ``kind``, causal or masked. A model that has none is refused.

    It needs no corpus, and loads the weights only if the configuration leaves a doubt.
    """

    kind: ClassVar[str] = "check_head"


@dataclass(frozen=True, kw_only=True)
class Score(Prediction):
    """``scores``: example, log_probability (in nats), n_tokens, tokens, flags and reason.

    A whole text is scored by one span over all of it, which may be longer than the window.
    """

    kind: ClassVar[str] = "score"

    #: A masked model scores a token with the later tokens of its span, or of its word, masked too.
    masking: Literal["span", "word"] = "span"
    #: Add ``corrected``, the log-probability as a whole word. Only a causal model has one.
    corrected: bool = False


@dataclass(frozen=True, kw_only=True)
class TopWords(Prediction):
    """The likeliest words of one token in each target's place, with case variants merged.

    ``words``: example, rank (from 1), word and probability.
    ``targets``: example, word_mass (of all such tokens), n_tokens, tokens, flags and reason.

    A causal model's candidates are dropped if it would more likely go on spelling them. If that
    would leave none, all stay and the target has the flag ``unfinished``.
    """

    kind: ClassVar[str] = "top_words"

    top: int = 10

    def __post_init__(self) -> None:
        if not 1 <= self.top <= MOST_WORDS:
            raise InputError(f"the number of words is from 1 to {MOST_WORDS}, not {self.top}")
