"""The models that an engine holds in memory, with or without their heads."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from polyseme.activations import EmbedSettings
from polyseme.models.devices import Backend, choose_device, turn_on
from polyseme.models.loaded import Loaded
from polyseme_embedder.importing import import_transformers
from polyseme_embedder.models import Model
from polyseme_embedder.sharding import Load, weigh

if TYPE_CHECKING:
    from polyseme.store.sets import SetFolder
    from polyseme_embedder.alignment import TextTargets
    from polyseme_embedder.network import Network
    from polyseme_embedder.prediction.head import Head


class Networks:
    def __init__(
        self, store: Path, device: str, backend: Backend, batch_tokens: int, most: int
    ) -> None:
        self._store, self._device, self._backend = store, device, backend
        self._batch_tokens = batch_tokens
        self._held: Loaded[Any] = Loaded(most)

    def body(self, model: Model, settings: EmbedSettings) -> Network:
        import_transformers()
        if self._backend != "onnx" and (*_key(model, settings), "head") in self._held:
            return self.with_head(model, settings)[0]
        load = partial(self._open, model, settings, self._backend)
        fits = partial(self._fits, model, settings)
        network: Network = self._held.get(_key(model, settings), load, fits)
        return network

    def with_head(self, model: Model, settings: EmbedSettings) -> tuple[Network, Head]:
        """Always on torch: an export to ONNX has no head, and no state of it can be replaced."""
        import_transformers()
        from polyseme_embedder.prediction.head import head_class, load_head

        heads = []

        def read() -> Any:
            body, head = load_head(model, settings, choose_device(self._device))
            heads.append(head)
            return body

        backend = "torch" if self._backend == "onnx" else self._backend
        if backend == self._backend:
            # The body that comes with the head serves for vectors too.
            self._held.discard(_key(model, settings))
        both: tuple[Network, Head] = self._held.get(
            (*_key(model, settings), "head"),
            lambda: (self._open(model, settings, backend, read), *heads),
            partial(self._fits, model, settings, head_class(model)),
        )
        return both

    def weigh(
        self, model: Model, folder: SetFolder, shards: Mapping[int, Sequence[TextTargets]]
    ) -> dict[int, Load]:
        """See ``filling.fill``. It also says what these shards will take."""
        import_transformers()
        from polyseme_embedder.forecast import forecast

        settings = folder.plan.settings
        loads = weigh(shards, model, settings)
        forecast(model, settings, loads.values(), folder.path, choose_device(self._device))
        return loads

    def _fits(self, model: Model, settings: EmbedSettings, auto: Any = None) -> bool:
        from polyseme_embedder.placing import fits

        return fits(model, settings, choose_device(self._device), auto)

    def _open(
        self,
        model: Model,
        settings: EmbedSettings,
        backend: Backend,
        read: Callable[[], Any] | None = None,
    ) -> Network:
        from polyseme_embedder.backends.choosing import open_encoder
        from polyseme_embedder.backends.exporting import Exports
        from polyseme_embedder.network import Network

        device, exports = choose_device(self._device), Exports(self._store / "onnx")
        with turn_on(device):
            encoder = open_encoder(model, settings, backend, device, exports, read)
        return Network(model, encoder, self._batch_tokens or encoder.batch_tokens)


def _key(model: Model, settings: EmbedSettings) -> tuple[object, ...]:
    info = model.info
    return info.weights_digest, info.tokenizer_digest, settings.random_weights, settings.precision
