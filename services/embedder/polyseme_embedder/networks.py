"""The models that an engine holds in memory, with or without their heads."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from polyseme.activations import EmbedSettings
from polyseme.models.devices import Backend, choose_device
from polyseme.models.loaded import Loaded
from polyseme_embedder.models import Model

if TYPE_CHECKING:
    import torch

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
        network: Network = self._held.get(
            _key(model, settings), lambda: self._open(model, settings, self._backend)
        )
        return network

    def with_head(self, model: Model, settings: EmbedSettings) -> tuple[Network, Head]:
        """Always on torch: an export to ONNX has no head, and no state of it can be replaced."""
        from polyseme_embedder.prediction.head import load_head

        heads = []

        def read(dtype: torch.dtype) -> Any:
            body, head = load_head(model, dtype)
            head.to(choose_device(self._device))
            heads.append(head)
            return body

        backend = "torch" if self._backend == "onnx" else self._backend
        both: tuple[Network, Head] = self._held.get(
            (*_key(model, settings), "head"),
            lambda: (self._open(model, settings, backend, read), *heads),
        )
        return both

    def _open(
        self,
        model: Model,
        settings: EmbedSettings,
        backend: Backend,
        read: Callable[[torch.dtype], Any] | None = None,
    ) -> Network:
        from polyseme_embedder.backends.choosing import open_encoder
        from polyseme_embedder.backends.exporting import Exports
        from polyseme_embedder.network import Network

        device, exports = choose_device(self._device), Exports(self._store / "onnx")
        encoder = open_encoder(model, settings, backend, device, exports, read)
        return Network(model, encoder, self._batch_tokens or encoder.batch_tokens)


def _key(model: Model, settings: EmbedSettings) -> tuple[object, ...]:
    info = model.info
    return info.weights_digest, info.tokenizer_digest, settings.random_weights, settings.precision
