"""An embedder as a gRPC service. Each call converts its request, and the engine's answer."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import partial

import grpc
from grpc import ServicerContext

from polyseme.activations import Alignment, EmbedSettings, Extraction
from polyseme.errors import InputError
from polyseme.protocols import Embedder
from polyseme.requests.tuning import (
    CheckpointInfo,
    Classification,
    Classified,
    FineTuning,
)
from polyseme.rpc.chunks import cut, gather, scatter
from polyseme.rpc.examples import read_examples
from polyseme.rpc.findings import stream_findings
from polyseme.rpc.gate import Gate
from polyseme.rpc.messages import from_message, to_message
from polyseme.rpc.tables import csv_chunks, table_chunks
from polyseme.rpc.tensors import tensor_chunks
from polyseme.v1 import activations_pb2, embedder_pb2_grpc, transport_pb2, tuning_pb2
from polyseme.v1 import embedder_pb2 as pb
from polyseme_embedder.prediction.kinds import read_request
from polyseme_embedder.sharing import is_small
from polyseme_embedder.token_messages import token_responses


class EmbedderServicer(embedder_pb2_grpc.EmbedderServiceServicer):
    def __init__(self, engine: Embedder) -> None:
        self._engine = engine
        self._gate = Gate()

    def add_to(self, server: grpc.Server) -> str:
        embedder_pb2_grpc.add_EmbedderServiceServicer_to_server(self, server)
        return str(pb.DESCRIPTOR.services_by_name["EmbedderService"].full_name)

    def Info(
        self, request: pb.EmbedderServiceInfoRequest, context: ServicerContext
    ) -> pb.EmbedderServiceInfoResponse:
        info = to_message(self._engine.info(), transport_pb2.ServiceInfo)
        return pb.EmbedderServiceInfoResponse(info=info)

    def Describe(
        self, request: pb.DescribeRequest, context: ServicerContext
    ) -> pb.DescribeResponse:
        model = to_message(self._engine.describe(request.model), activations_pb2.ModelInfo)
        return pb.DescribeResponse(model=model, knows_repeat_text=True)

    def Tokenize(
        self, request_iterator: Iterator[pb.TokenizeRequest], context: ServicerContext
    ) -> Iterator[pb.TokenizeResponse]:
        request = gather(request_iterator, pb.TokenizeRequest)
        tokenize = getattr(self._engine, "tokenize_each", self._engine.tokenize)
        texts = tokenize(request.model, list(request.texts))
        return token_responses(texts) if request.texts else iter([pb.TokenizeResponse()])

    def Align(
        self, request_iterator: Iterator[pb.AlignRequest], context: ServicerContext
    ) -> Iterator[pb.AlignResponse]:
        request = gather(request_iterator, pb.AlignRequest)
        settings = from_message(request.settings, EmbedSettings)
        alignments = self._engine.align(read_examples(request.examples), settings)
        return scatter(pb.AlignResponse(), alignments=_alignment_messages(alignments))

    def Embed(
        self, request_iterator: Iterator[pb.EmbedRequest], context: ServicerContext
    ) -> Iterator[pb.EmbedResponse]:
        request = gather(request_iterator, pb.EmbedRequest)
        settings = from_message(request.settings, EmbedSettings)
        examples = read_examples(request.examples)
        with nullcontext() if is_small(examples) else self._gate.turn(context):
            answer = self._engine.embed(examples, settings)
        return scatter(
            pb.EmbedResponse(knows_added_tokens=True),
            alignments=_alignment_messages(answer.alignments),
            layers=(
                pb.LayerChunk(layer=layer, vectors=chunk)
                for layer, vectors in answer.layers.items()
                for chunk in tensor_chunks(vectors)
            ),
            warnings=answer.warnings,
        )

    def Upload(
        self, request_iterator: Iterator[pb.UploadRequest], context: ServicerContext
    ) -> pb.UploadResponse:
        request = gather(request_iterator, pb.UploadRequest)
        examples = read_examples(request.examples)
        if request.HasField("total") and request.total != len(examples):
            raise InputError(f"the upload held {len(examples)} of {request.total} examples")
        return pb.UploadResponse(corpus=self._engine.upload(examples))

    def Extract(
        self, request: pb.ExtractRequest, context: ServicerContext
    ) -> Iterator[pb.ExtractResponse]:
        settings = from_message(request.settings, EmbedSettings)
        # An engine that was written for the first release takes no such argument.
        within = {"within": request.within} if request.within else {}
        for event in self._gate.watch(
            context, lambda report: self._engine.extract(request.corpus, settings, report, **within)
        ):
            if isinstance(event, Extraction):
                extraction = to_message(event, activations_pb2.Extraction)
                yield from cut(pb.ExtractResponse(extraction=extraction))
            else:
                yield pb.ExtractResponse(progress=event)

    def Predict(
        self, request: pb.PredictRequest, context: ServicerContext
    ) -> Iterator[pb.PredictResponse]:
        work = partial(self._engine.predict, read_request(request.kind, request.settings))
        steps, chunks = self._gate.watch(context, work), csv_chunks if request.csv else table_chunks
        return stream_findings(steps, pb.PredictEvent, pb.PredictResponse, chunks)

    def GetSet(self, request: pb.GetSetRequest, context: ServicerContext) -> pb.GetSetResponse:
        info = self._engine.get_set(request.name)
        return pb.GetSetResponse(info=to_message(info, activations_pb2.SetInfo))

    def ListSets(
        self, request: pb.ListSetsRequest, context: ServicerContext
    ) -> Iterator[pb.ListSetsResponse]:
        sets = (to_message(info, activations_pb2.SetInfo) for info in self._engine.list_sets())
        return scatter(pb.ListSetsResponse(), sets=sets)

    def ReadAlignments(
        self, request: pb.ReadAlignmentsRequest, context: ServicerContext
    ) -> Iterator[pb.ReadAlignmentsResponse]:
        alignments = self._engine.read_alignments(request.name)
        return scatter(pb.ReadAlignmentsResponse(), alignments=_alignment_messages(alignments))

    def ReadLayer(
        self, request: pb.ReadLayerRequest, context: ServicerContext
    ) -> Iterator[pb.ReadLayerResponse]:
        vectors = self._engine.read_layer(request.name, request.layer)
        return (pb.ReadLayerResponse(vectors=chunk) for chunk in tensor_chunks(vectors))

    def DeleteSet(
        self, request: pb.DeleteSetRequest, context: ServicerContext
    ) -> pb.DeleteSetResponse:
        self._engine.delete_set(request.name)
        return pb.DeleteSetResponse()

    def EstimateTuning(
        self, request: pb.EstimateTuningRequest, context: ServicerContext
    ) -> pb.EstimateTuningResponse:
        with self._gate.turn(context):
            estimate = self._engine.estimate_tuning(from_message(request.tuning, FineTuning))
        return pb.EstimateTuningResponse(estimate=to_message(estimate, tuning_pb2.TuningEstimate))

    def FineTune(
        self, request: pb.FineTuneRequest, context: ServicerContext
    ) -> Iterator[pb.FineTuneResponse]:
        work = partial(self._engine.fine_tune, from_message(request.tuning, FineTuning))
        for event in self._gate.watch(context, work):
            if isinstance(event, CheckpointInfo):
                checkpoint = to_message(event, tuning_pb2.CheckpointInfo)
                yield from cut(pb.FineTuneResponse(checkpoint=checkpoint))
            else:
                yield pb.FineTuneResponse(progress=event)

    def GetCheckpoint(
        self, request: pb.GetCheckpointRequest, context: ServicerContext
    ) -> Iterator[pb.GetCheckpointResponse]:
        info = self._engine.get_checkpoint(request.checkpoint)
        return cut(pb.GetCheckpointResponse(checkpoint=to_message(info, tuning_pb2.CheckpointInfo)))

    def Classify(
        self, request: pb.ClassifyRequest, context: ServicerContext
    ) -> Iterator[pb.ClassifyResponse]:
        work = partial(self._engine.classify, from_message(request.classification, Classification))
        for event in self._gate.watch(context, work):
            if isinstance(event, Classified):
                answers = _prediction_messages(event)
                yield from scatter(pb.ClassifyResponse(), labels=event.labels, predictions=answers)
            else:
                yield pb.ClassifyResponse(progress=event)


def _prediction_messages(answer: Classified) -> Iterator[pb.Prediction]:
    rows = iter(answer.probabilities)
    for alignment in _alignment_messages(answer.alignments):
        if alignment.reason:
            yield pb.Prediction(alignment=alignment)
        else:
            row = next(rows)
            label = answer.labels[row.argmax()]
            yield pb.Prediction(alignment=alignment, label=label, probabilities=row.tolist())


def _alignment_messages(alignments: Iterable[Alignment]) -> Iterator[activations_pb2.Alignment]:
    return (to_message(alignment, activations_pb2.Alignment) for alignment in alignments)
