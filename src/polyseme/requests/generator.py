"""What is asked of the generator."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from polyseme.corpus import Example, Span
from polyseme.errors import InputError

DEFAULT_GENERATOR = "HuggingFaceTB/SmolLM2-360M-Instruct"
DEFAULT_JUDGE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
SECOND_DEFAULT_JUDGE = "google/flan-t5-base"
MULTILINGUAL_JUDGE = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"

Precision = Literal["float32", "bfloat16"]
Kind = Literal["causal", "encoder-decoder", "classifier"]

#: The most prompts under way at once. It bounds memory, and changes no result.
BATCH_SIZE = 32
_MOST_BEAMS = 1024
# One beam each for before the target, within it and after it.
_FEWEST_REWORDING_BEAMS = 3


class Pair(NamedTuple):
    first: str
    second: str


@dataclass(frozen=True)
class GeneratorModel:
    name: str
    #: The hub commit; empty for a folder.
    revision: str
    weights_digest: str
    kind: Kind
    has_chat_template: bool
    #: 0 for a model with no limit, such as a state-space model.
    max_tokens: int
    #: A classifier's classes.
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Decoding:
    """Named as in transformers. One beam is greedy search, and several groups are diverse."""

    num_beams: int = 1
    num_beam_groups: int = 1
    diversity_penalty: float = 0.0
    no_repeat_ngram_size: int = 0
    repetition_penalty: float = 1.0
    max_new_tokens: int = 100

    def __post_init__(self) -> None:
        for name in ("num_beams", "num_beam_groups", "max_new_tokens"):
            if getattr(self, name) < 1:
                raise InputError(f"{name} must be at least 1, not {getattr(self, name)}")
        if self.num_beams > _MOST_BEAMS:
            raise InputError(f"num_beams must be at most {_MOST_BEAMS}, not {self.num_beams}")
        if self.num_beams % self.num_beam_groups:
            raise InputError(
                f"{self.num_beam_groups} groups do not divide {self.num_beams} beams: "
                "num_beams must be a multiple of num_beam_groups"
            )
        for name in ("diversity_penalty", "no_repeat_ngram_size"):
            if not 0 <= getattr(self, name) < math.inf:
                raise InputError(f"{name} must be 0 or more, not {getattr(self, name)}")
        if not 0 < self.repetition_penalty < math.inf:
            raise InputError(f"repetition_penalty must be above 0, not {self.repetition_penalty}")
        if self.diversity_penalty and self.num_beam_groups == 1:
            raise InputError("diversity_penalty acts between groups: give num_beam_groups too")


#: Those of Lemesle, Chevelu, Delhay and Lolive, who take the last two from published paraphrasers.
DECODINGS = {
    "none": Decoding(),
    "light": Decoding(10, 2, 2.0),
    "heavy": Decoding(5, 5, 3.0, no_repeat_ngram_size=2),
}


@dataclass(frozen=True)
class Prompt:
    """A chat that asks for a paraphrase: the instruction, solved examples, then the sentence."""

    instruction: str = (
        "I will give you sentences. Rewrite each one in other words, so that it means exactly the "
        "same. Add nothing and leave nothing out. A question stays a question: do not answer it."
    )
    acknowledgement: str = 'Understood. I will reply with one line: Rewritten: "..."'
    request: str = 'Rewrite in other words: "{source}"'
    answer: str = 'Rewritten: "{paraphrase}"'
    examples: tuple[Pair, ...] = ()
    #: Whether the answer is begun for the model, up to where the paraphrase stands.
    continued: bool = True

    def __post_init__(self) -> None:
        for name, slot in (("request", "{source}"), ("answer", "{paraphrase}")):
            if getattr(self, name).count(slot) != 1:
                raise InputError(f"a prompt's {name} must hold {slot} once")


@dataclass(frozen=True)
class GenerateRequest:
    model: str
    prompts: tuple[str, ...]
    decoding: Decoding = DECODINGS["none"]
    precision: Precision = "float32"
    batch_size: int = BATCH_SIZE

    def __post_init__(self) -> None:
        _check_running(self.precision, self.batch_size)


@dataclass(frozen=True)
class ParaphraseRequest:
    """Every sentence, with every prompt, under every decoding."""

    model: str
    sentences: tuple[str, ...]
    #: For a causal model.
    prompts: tuple[Prompt, ...] = ()
    decodings: tuple[Decoding, ...] = ()
    #: What an encoder-decoder reads before the sentence. None is what its family expects.
    prefix: str | None = None
    precision: Precision = "float32"
    batch_size: int = BATCH_SIZE
    #: Generate nothing, and only say which sentences would be skipped.
    check_only: bool = False
    #: How many of each search's best beams are wanted; by default all. Fewer let it end sooner.
    best: int | None = None
    #: The words with which each sentence's paraphrase must begin: none, or one for each sentence.
    openings: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        _check_openings(self.openings, len(self.sentences))
        if self.best is not None and self.best < 1:
            raise InputError(f"at least 1 candidate is needed, not {self.best}")
        _check_running(self.precision, self.batch_size)


class MarkedSentence(NamedTuple):
    text: str
    #: The target, whose words a rewording keeps.
    spans: tuple[Span, ...]


@dataclass(frozen=True)
class RewordRequest:
    """Each sentence in other words, by a search that cannot finish without the target's own."""

    model: str
    sentences: tuple[MarkedSentence, ...]
    num_beams: int = 4
    #: Taken from the log-probability of a word that goes on copying the sentence.
    copy_penalty: float = 1.0
    max_new_tokens: int = 100
    precision: Precision = "float32"
    batch_size: int = BATCH_SIZE
    #: The words with which each sentence's rewording must begin: none, or one for each sentence.
    openings: tuple[str, ...] = ()
    #: Of the prompt, which is English for any but ``fr``.
    language: str = "en"

    def __post_init__(self) -> None:
        _check_openings(self.openings, len(self.sentences))
        if self.num_beams < _FEWEST_REWORDING_BEAMS:
            raise InputError(
                f"rewording needs at least {_FEWEST_REWORDING_BEAMS} beams, not {self.num_beams}"
            )
        Decoding(self.num_beams, max_new_tokens=self.max_new_tokens)
        if not 0 <= self.copy_penalty < math.inf:
            raise InputError(f"the copy penalty must be 0 or more, not {self.copy_penalty}")
        for number, (text, spans) in enumerate(self.sentences):
            Example(text, spans, row=number)
        _check_running(self.precision, self.batch_size)


@dataclass(frozen=True)
class JudgeRequest:
    """An NLI classifier judges by entailment in both directions, a causal model by ParaPLUIE."""

    model: str
    pairs: tuple[Pair, ...]
    precision: Precision = "float32"

    def __post_init__(self) -> None:
        _check_running(self.precision)


@dataclass(frozen=True)
class ToxicityRequest:
    model: str
    texts: tuple[str, ...]
    #: The class that means toxic. Empty for the one that is named so.
    label: str = ""


def _check_openings(openings: tuple[str, ...], sentences: int) -> None:
    if openings and len(openings) != sentences:
        raise InputError(f"there are {len(openings)} openings for {sentences} sentences")


def _check_running(precision: str, batch_size: int = BATCH_SIZE) -> None:
    if batch_size < 1:
        raise InputError(f"the batch size must be at least 1, not {batch_size}")
    if precision not in get_args(Precision):
        raise InputError(f"the precision is float32 or bfloat16, not {precision!r}")
