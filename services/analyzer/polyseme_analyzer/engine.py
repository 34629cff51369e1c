"""The analyzer, in this process."""

from polyseme.analyses import Analysis, AnalysisInfo, Context, Findings, ReleasedMethods, Request
from polyseme.models.devices import check_device, with_float64
from polyseme.models.memory import needing_memory
from polyseme.progress import OnProgress, silent
from polyseme.protocols import ServiceInfo
from polyseme.store import Store
from polyseme.version import __version__
from polyseme_analyzer.installed import list_analyses
from polyseme_analyzer.probing.saved import probe_path, put_probe


class AnalyzerEngine(ReleasedMethods):
    """See ``polyseme.protocols.Analyzer``. Safe to call from several threads."""

    def __init__(self, store: Store, device: str = "auto") -> None:
        self._store = store
        self._device = with_float64(check_device(device))

    def info(self) -> ServiceInfo:
        return ServiceInfo("analyzer", __version__, self._store.id, self._device)

    def run(
        self, analysis: Analysis[Request], request: Request, on_progress: OnProgress = silent
    ) -> Findings:
        with needing_memory(f"the analysis {analysis.name}", "Use --device cpu, or fewer rows"):
            return analysis.function(request, Context(self._store, self._device), on_progress)

    def list_analyses(self) -> list[AnalysisInfo]:
        return list_analyses()

    def upload_probe(self, content: bytes) -> str:
        return put_probe(self._store, content)

    def read_probe(self, name: str) -> bytes:
        return probe_path(self._store, name).read_bytes()
