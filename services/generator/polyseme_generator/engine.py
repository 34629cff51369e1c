"""The generator, in this process."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from polyseme.analyses import Findings
from polyseme.models.catalog import Catalog
from polyseme.models.devices import check_device, choose_device
from polyseme.models.loaded import Loaded
from polyseme.models.memory import OutOfMemoryError, needing_memory
from polyseme.models.text_limit import refuse_long
from polyseme.progress import OnProgress, silent
from polyseme.protocols import ServiceInfo
from polyseme.requests.generator import (
    GenerateRequest,
    GeneratorModel,
    JudgeRequest,
    ParaphraseRequest,
    Precision,
    RewordRequest,
    ToxicityRequest,
)
from polyseme.store import Store
from polyseme.version import __version__

if TYPE_CHECKING:
    from polyseme_generator.models import Model
    from polyseme_generator.network import Network
    from polyseme_generator.workbench import Workbench

_needing_memory = needing_memory(
    "this model's work", "Use a smaller --batch-size, fewer beams, or --device cpu"
)


class GeneratorEngine:
    """See ``polyseme.protocols.Generator``. Safe to call from several threads.

    torch and transformers are imported when a model is first named.
    """

    def __init__(self, store: Store, device: str = "auto", catalog: Catalog | None = None) -> None:
        self._store = store
        self._device = check_device(device)
        self._catalog = catalog or Catalog()
        self._classifiers: Loaded[Network] = Loaded()
        self._writers: Loaded[Network] = Loaded()

    def info(self) -> ServiceInfo:
        return ServiceInfo("generator", __version__, self._store.id, self._device)

    def describe(self, model: str) -> GeneratorModel:
        return self._open(model).info

    @_needing_memory
    def generate(self, request: GenerateRequest, on_progress: OnProgress = silent) -> Findings:
        from polyseme_generator.generating import generate

        refuse_long(request.prompts, "prompts")
        return generate(self._bench(request.model, request.precision, on_progress), request)

    @_needing_memory
    def paraphrase(self, request: ParaphraseRequest, on_progress: OnProgress = silent) -> Findings:
        from polyseme_generator.generating import paraphrase, turns

        refuse_long(request.sentences, "sentences")
        refuse_long(("".join(turns(prompt, "")) for prompt in request.prompts), "prompts")
        refuse_long([request.prefix or ""], "prefix")
        return paraphrase(self._bench(request.model, request.precision, on_progress), request)

    @_needing_memory
    def reword(self, request: RewordRequest, on_progress: OnProgress = silent) -> Findings:
        from polyseme_generator.rewording.writing import reword

        refuse_long((sentence.text for sentence in request.sentences), "sentences")
        return reword(self._bench(request.model, request.precision, on_progress), request)

    @_needing_memory
    def judge(self, request: JudgeRequest, on_progress: OnProgress = silent) -> Findings:
        from polyseme_generator.judging import judge

        refuse_long((max(pair, key=len) for pair in request.pairs), "pairs")
        return judge(self._bench(request.model, request.precision, on_progress), request)

    @_needing_memory
    def toxicity(self, request: ToxicityRequest, on_progress: OnProgress = silent) -> Findings:
        from polyseme_generator.classifying import toxicity

        refuse_long(request.texts, "texts")
        return toxicity(self._bench(request.model, "float32", on_progress), request)

    def _open(self, name: str) -> Model:
        from polyseme_generator.models import open_model

        return open_model(self._catalog.find(name))

    def _bench(self, name: str, precision: Precision, on_progress: OnProgress) -> Workbench:
        from polyseme_generator.workbench import Workbench

        model = self._open(name)
        network = partial(self._network, model, precision)
        return Workbench(model, precision, self._store, network, on_progress)

    def _network(self, model: Model, precision: Precision) -> Network:
        """The latest classifier and the latest language model stay loaded, if both fit."""
        from polyseme_generator.network import Network

        def load() -> Network:
            return Network(model, choose_device(self._device), precision)

        own, other = self._writers, self._classifiers
        if model.info.kind == "classifier":
            own, other = other, own
        try:
            return own.get((model.source, precision), load)
        except OutOfMemoryError:
            if not other.clear():
                raise
        return own.get((model.source, precision), load)
