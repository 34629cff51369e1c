"""The Analyzer protocol over gRPC."""

from polyseme.analyses import Analysis, AnalysisInfo, Findings, ReleasedMethods, Request
from polyseme.progress import OnProgress, silent
from polyseme.protocols import ServiceInfo
from polyseme.rpc.chunks import slices
from polyseme.rpc.connection import Client
from polyseme.rpc.following import follow_findings
from polyseme.rpc.messages import build, from_message
from polyseme.settings.parsing import as_json
from polyseme.v1 import analyzer_pb2 as pb
from polyseme.v1.analyzer_pb2_grpc import AnalyzerServiceStub


class AnalyzerClient(Client[AnalyzerServiceStub], ReleasedMethods):
    """A remote ``polyseme.protocols.Analyzer``, with the engine's values and errors."""

    _role = "analyzer"
    _service = pb.DESCRIPTOR.services_by_name["AnalyzerService"].full_name
    _stub_type = AnalyzerServiceStub

    def info(self) -> ServiceInfo:
        answer = self._call(lambda stub: stub.Info(pb.AnalyzerServiceInfoRequest()))
        return from_message(answer.info, ServiceInfo)

    def run(
        self, analysis: Analysis[Request], request: Request, on_progress: OnProgress = silent
    ) -> Findings:
        message = build(pb.RunRequest, analysis=analysis.name, settings=as_json(request))
        return self._call(
            lambda stub: follow_findings(stub.Run(message), pb.AnalysisEvent, on_progress)
        )

    def list_analyses(self) -> list[AnalysisInfo]:
        answer = self._call(lambda stub: stub.ListAnalyses(pb.ListAnalysesRequest()))
        return [from_message(info, AnalysisInfo) for info in answer.analyses]

    def upload_probe(self, content: bytes) -> str:
        requests = [pb.UploadProbeRequest(data=data) for data in slices(memoryview(content))]
        return self._call(lambda stub: stub.UploadProbe(iter(requests))).probe

    def read_probe(self, name: str) -> bytes:
        request = build(pb.ReadProbeRequest, probe=name)
        return self._call(lambda stub: b"".join(part.data for part in stub.ReadProbe(request)))
