"""The services as a study sees them. Each has an in-process engine and a gRPC client."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from polyseme.activations import (
    Alignment,
    EmbedSettings,
    Extraction,
    InlineVectors,
    ModelInfo,
    SetInfo,
    Token,
    Vectors,
)
from polyseme.analyses import Analysis, AnalysisInfo, Findings, ReleasedMethods, Request
from polyseme.corpus import Example
from polyseme.progress import OnProgress, silent
from polyseme.requests.generator import (
    GenerateRequest,
    GeneratorModel,
    JudgeRequest,
    ParaphraseRequest,
    RewordRequest,
    ToxicityRequest,
)
from polyseme.requests.prediction import Prediction
from polyseme.requests.tuning import (
    CheckpointInfo,
    Classification,
    Classified,
    FineTuning,
    TuningEstimate,
)


@dataclass(frozen=True)
class ServiceInfo:
    service: str
    version: str
    #: Equal for two services exactly when they share a store.
    store_id: str
    device: str


class Embedder(Protocol):
    """Every call can safely be repeated."""

    def info(self) -> ServiceInfo: ...

    def describe(self, model: str) -> ModelInfo:
        """A model's shape and identity. Loads no weights."""

    def tokenize(self, model: str, texts: Sequence[str]) -> list[list[Token]]:
        """Each text's tokens, without special ones. Needs no weights."""

    def align(self, examples: Sequence[Example], settings: EmbedSettings) -> list[Alignment]:
        """The tokens that each example would be given. Needs no weights."""

    def embed(self, examples: Sequence[Example], settings: EmbedSettings) -> InlineVectors:
        """Vectors of a small batch, without the store."""

    def upload(self, examples: Sequence[Example]) -> str:
        """Store a corpus with its labels, and return its name."""

    def extract(
        self,
        corpus: str,
        settings: EmbedSettings,
        on_progress: OnProgress = silent,
        within: str = "",
    ) -> Extraction:
        """Compute whatever the store lacks of a corpus's vectors.

        ``within`` is the ``targets_digest`` of a corpus that this one is a part of. If the store
        has that one's vectors, they are copied.
        """

    def predict(self, request: Prediction, on_progress: OnProgress = silent) -> Findings:
        """The tables that the request's class describes, from the store as far as it has them.

        A model without a trained head that predicts words is refused.
        """

    def get_set(self, name: str) -> SetInfo: ...

    def list_sets(self) -> list[SetInfo]: ...

    def read_alignments(self, name: str) -> list[Alignment]:
        """One for each example of the corpus, skipped ones included."""

    def read_layer(self, name: str, layer: int) -> Vectors:
        """A row for each example that was not skipped, in the corpus's order."""

    def delete_set(self, name: str) -> None:
        """Remove a set. Removing one that is not there does nothing."""

    def estimate_tuning(self, request: FineTuning) -> TuningEstimate:
        """How long ``fine_tune`` would take, judged from one step that is thrown away."""

    def fine_tune(self, request: FineTuning, on_progress: OnProgress = silent) -> CheckpointInfo:
        """Train a classifier into the store, going on from wherever an earlier call stopped."""

    def get_checkpoint(self, name: str) -> CheckpointInfo: ...

    def classify(self, request: Classification, on_progress: OnProgress = silent) -> Classified:
        """A checkpoint's probabilities for each target of a corpus."""


class Analyzer(ReleasedMethods, Protocol):
    """Every call can safely be repeated."""

    def info(self) -> ServiceInfo: ...

    def run(
        self, analysis: Analysis[Request], request: Request, on_progress: OnProgress = silent
    ) -> Findings:
        """A server runs the analysis of this name that is installed on it."""

    def list_analyses(self) -> list[AnalysisInfo]:
        """Those that are installed where the analyzer runs."""

    def upload_probe(self, content: bytes) -> str:
        """Store the file of a saved probe, and return its name."""

    def read_probe(self, name: str) -> bytes:
        """A stored probe, as a safetensors file."""


class Generator(Protocol):
    """Every call can safely be repeated, and computes only what the store lacks."""

    def info(self) -> ServiceInfo: ...

    def describe(self, model: str) -> GeneratorModel:
        """A model's kind and identity. Loads no weights."""

    def generate(self, request: GenerateRequest, on_progress: OnProgress = silent) -> Findings:
        """``generations``: prompt (its index), rank (from 1), text, score and finished."""

    def paraphrase(self, request: ParaphraseRequest, on_progress: OnProgress = silent) -> Findings:
        """``candidates``, unfiltered, and the sentences that were ``skipped``, with reasons.

        A candidate has the indices sentence, prompt and decoding; its rank, output and score; and
        the text that was found in the output, which is formatted and finished, or not.
        """

    def reword(self, request: RewordRequest, on_progress: OnProgress = silent) -> Findings:
        """``candidates`` that hold their target's words, their ``spans``, and the ``skipped``."""

    def judge(self, request: JudgeRequest, on_progress: OnProgress = silent) -> Findings:
        """``scores``: each pair's score, which is above 0 for yes, or the reason for none."""

    def toxicity(self, request: ToxicityRequest, on_progress: OnProgress = silent) -> Findings:
        """``toxicity``: each text's probability of being toxic, or the reason for none."""
