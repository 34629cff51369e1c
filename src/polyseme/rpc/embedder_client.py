"""The Embedder protocol over gRPC."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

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
from polyseme.analyses import Findings
from polyseme.corpus import Example
from polyseme.errors import InputError
from polyseme.progress import OnProgress, silent
from polyseme.protocols import ServiceInfo
from polyseme.requests.prediction import Prediction
from polyseme.requests.tuning import (
    CheckpointInfo,
    Classification,
    Classified,
    FineTuning,
    TuningEstimate,
)
from polyseme.rpc.chunks import gather, scatter
from polyseme.rpc.connection import Client
from polyseme.rpc.examples import example_messages
from polyseme.rpc.following import follow, follow_findings
from polyseme.rpc.messages import build, from_message, to_message
from polyseme.rpc.tensors import read_tensor
from polyseme.settings.parsing import as_json
from polyseme.v1 import activations_pb2, tuning_pb2
from polyseme.v1 import embedder_pb2 as pb
from polyseme.v1.embedder_pb2_grpc import EmbedderServiceStub

# Streamed requests are listed before the call: it may be repeated, and gRPC would swallow an
# error raised while it iterates.


class EmbedderClient(Client[EmbedderServiceStub]):
    """A remote ``polyseme.protocols.Embedder``, with the engine's values and errors."""

    _role = "embedder"
    _service = pb.DESCRIPTOR.services_by_name["EmbedderService"].full_name
    _stub_type = EmbedderServiceStub

    def info(self) -> ServiceInfo:
        answer = self._call(lambda stub: stub.Info(pb.EmbedderServiceInfoRequest()))
        return from_message(answer.info, ServiceInfo)

    def describe(self, model: str) -> ModelInfo:
        request = build(pb.DescribeRequest, model=model)
        return from_message(self._call(lambda stub: stub.Describe(request)).model, ModelInfo)

    def tokenize(self, model: str, texts: Sequence[str]) -> list[list[Token]]:
        requests = list(scatter(build(pb.TokenizeRequest, model=model), texts=texts))
        answer = self._call(lambda stub: gather(stub.Tokenize(iter(requests)), pb.TokenizeResponse))
        return [[Token(t.piece, t.start, t.end) for t in text.tokens] for text in answer.texts]

    def align(self, examples: Sequence[Example], settings: EmbedSettings) -> list[Alignment]:
        head = pb.AlignRequest(settings=self._understood(settings))
        requests = list(scatter(head, examples=example_messages(examples)))
        answer = self._call(lambda stub: gather(stub.Align(iter(requests)), pb.AlignResponse))
        return [from_message(alignment, Alignment) for alignment in answer.alignments]

    def embed(self, examples: Sequence[Example], settings: EmbedSettings) -> InlineVectors:
        head = pb.EmbedRequest(settings=self._understood(settings))
        requests = list(scatter(head, examples=example_messages(examples)))
        answer = self._call(lambda stub: gather(stub.Embed(iter(requests)), pb.EmbedResponse))
        ignored = [] if answer.knows_added_tokens else self._ignored(settings)
        return InlineVectors(
            [from_message(alignment, Alignment) for alignment in answer.alignments],
            {
                layer: read_tensor(chunk.vectors for chunk in chunks)
                for layer, chunks in groupby(answer.layers, lambda chunk: chunk.layer)
            },
            (*answer.warnings, *ignored),
        )

    def upload(self, examples: Sequence[Example]) -> str:
        head = pb.UploadRequest(total=len(examples))
        requests = list(scatter(head, examples=example_messages(examples)))
        return self._call(lambda stub: stub.Upload(iter(requests))).corpus

    def extract(
        self,
        corpus: str,
        settings: EmbedSettings,
        on_progress: OnProgress = silent,
        within: str = "",
    ) -> Extraction:
        wanted = self._understood(settings)
        request = build(pb.ExtractRequest, corpus=corpus, settings=wanted, within=within)
        answer = self._call(
            lambda stub: follow(stub.Extract(request), pb.ExtractResponse, on_progress)
        )
        extraction = from_message(answer.extraction, Extraction)
        # Behind a load balancer, another server may have answered than the one that was asked.
        if extraction.info.model.repeats(settings) and not extraction.info.settings.repeat_text:
            raise self._cannot_repeat()
        if answer.extraction.info.model.HasField("start_token"):
            return extraction
        return replace(extraction, warnings=(*extraction.warnings, *self._ignored(settings)))

    def predict(self, request: Prediction, on_progress: OnProgress = silent) -> Findings:
        message = build(pb.PredictRequest, kind=request.kind, settings=as_json(request))
        return self._call(
            lambda stub: follow_findings(stub.Predict(message), pb.PredictEvent, on_progress)
        )

    def get_set(self, name: str) -> SetInfo:
        request = build(pb.GetSetRequest, name=name)
        return from_message(self._call(lambda stub: stub.GetSet(request)).info, SetInfo)

    def list_sets(self) -> list[SetInfo]:
        request = pb.ListSetsRequest()
        answer = self._call(lambda stub: gather(stub.ListSets(request), pb.ListSetsResponse))
        return [from_message(info, SetInfo) for info in answer.sets]

    def read_alignments(self, name: str) -> list[Alignment]:
        request = build(pb.ReadAlignmentsRequest, name=name)
        answer = self._call(
            lambda stub: gather(stub.ReadAlignments(request), pb.ReadAlignmentsResponse)
        )
        return [from_message(alignment, Alignment) for alignment in answer.alignments]

    def read_layer(self, name: str, layer: int) -> Vectors:
        request = build(pb.ReadLayerRequest, name=name, layer=layer)
        return self._call(lambda stub: read_tensor(r.vectors for r in stub.ReadLayer(request)))

    def delete_set(self, name: str) -> None:
        request = build(pb.DeleteSetRequest, name=name)
        self._call(lambda stub: stub.DeleteSet(request))

    def estimate_tuning(self, request: FineTuning) -> TuningEstimate:
        asked = pb.EstimateTuningRequest(tuning=to_message(request, tuning_pb2.FineTuning))
        answer = self._call(lambda stub: stub.EstimateTuning(asked))
        return from_message(answer.estimate, TuningEstimate)

    def fine_tune(self, request: FineTuning, on_progress: OnProgress = silent) -> CheckpointInfo:
        asked = pb.FineTuneRequest(tuning=to_message(request, tuning_pb2.FineTuning))
        answer = self._call(
            lambda stub: follow(stub.FineTune(asked), pb.FineTuneResponse, on_progress)
        )
        return from_message(answer.checkpoint, CheckpointInfo)

    def get_checkpoint(self, name: str) -> CheckpointInfo:
        asked = build(pb.GetCheckpointRequest, checkpoint=name)
        answer = self._call(
            lambda stub: gather(stub.GetCheckpoint(asked), pb.GetCheckpointResponse)
        )
        return from_message(answer.checkpoint, CheckpointInfo)

    def classify(self, request: Classification, on_progress: OnProgress = silent) -> Classified:
        asked = pb.ClassifyRequest(classification=to_message(request, tuning_pb2.Classification))
        answer = self._call(
            lambda stub: follow(stub.Classify(asked), pb.ClassifyResponse, on_progress)
        )
        rows = [value for row in answer.predictions for value in row.probabilities]
        return Classified(
            tuple(answer.labels),
            [from_message(row.alignment, Alignment) for row in answer.predictions],
            np.array(rows, dtype=np.float32).reshape(-1, len(answer.labels)),
        )

    def _understood(self, settings: EmbedSettings) -> activations_pb2.EmbedSettings:
        """Their message. A server would drop a field that it does not know without a word."""
        if settings.repeat_text:
            request = build(pb.DescribeRequest, model=settings.model)
            if not self._call(lambda stub: stub.Describe(request)).knows_repeat_text:
                raise self._cannot_repeat()
        return to_message(settings, activations_pb2.EmbedSettings)

    def _cannot_repeat(self) -> InputError:
        return InputError(
            f"the embedder at {self.address} is of an earlier release, which would ignore "
            "--repeat-text: upgrade it"
        )

    def _ignored(self, settings: EmbedSettings) -> list[str]:
        """Warnings of the settings that a server of the first release has passed over."""
        old = f"the embedder at {self.address} is of an earlier release"
        if settings.mask_token:
            raise InputError(f"{old}, which reads a mask token as text: upgrade it")
        wanted = settings.start_token and settings.special_tokens
        if wanted and self.describe(settings.model).kind == "decoder":
            return [f"{old}, which adds no start token for {settings.model}: upgrade it"]
        return []
