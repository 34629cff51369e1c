"""A model's layers on disk, of which one is in place while the next is read."""

import math
import time
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor

import torch
from torch import Tensor, nn

from polyseme.cancellation import stop_if_cancelled
from polyseme.models.heap import give_back
from polyseme.models.safetensor_files import StoredTensor

_MARK = "polyseme_pager"


class Pager:
    """For one thread at a time. ``stored`` has the layers' tensors, by their names in the list."""

    def __init__(
        self, layers: nn.ModuleList, stored: Mapping[str, StoredTensor], device: torch.device
    ) -> None:
        self.layers, self._stored, self._device = layers, stored, device
        self._empty = [dict(layer.named_parameters()) for layer in layers]
        self._reader = ThreadPoolExecutor(1, "polyseme-weights")
        self._ahead: dict[int, Future[dict[str, Tensor]]] = {}
        self._present: int | None = None
        #: Whatever must live as long as the files are read.
        self.kept: object = None
        #: Bytes a second at which the stand-ins came. The page cache may have had them.
        self.speed = math.inf
        setattr(layers, _MARK, self)

    def stand_in(self) -> None:
        """Let all layers share the first weights of each name and shape, until ``release``.

        The model can then be built and tried as any other, for the price of reading one layer.
        """
        shared: dict[tuple[str, torch.Size], Tensor] = {}
        begun = time.perf_counter()
        for number, own in enumerate(self._empty):
            for name, empty in own.items():
                if (name, empty.shape) not in shared:
                    shared[name, empty.shape] = self._read_one(number, name).to(self._device)
            self._put(number, {name: shared[name, empty.shape] for name, empty in own.items()})
        self.speed = sum(own.nbytes for own in shared.values()) / (time.perf_counter() - begun)

    def expect(self, number: int) -> None:
        """Start reading the layer that will be brought next."""
        if number < len(self.layers) and number not in self._ahead:
            self._ahead = {number: self._reader.submit(self._read, number)}

    def bring(self, number: int) -> None:
        """It takes the place of the one before."""
        if number == self._present:
            return
        stop_if_cancelled()
        if self._present is not None:
            self._put(self._present, self._empty[self._present])
        self._present = None
        self.expect(number)
        read = self._ahead.pop(number).result()
        pinned = self._device.type == "cuda"
        self._put(number, {n: own.to(self._device, non_blocking=pinned) for n, own in read.items()})
        self._present = number

    def release(self) -> None:
        for number, empty in enumerate(self._empty):
            self._put(number, empty)
        self._present, self._ahead = None, {}
        give_back()

    def _read(self, number: int) -> dict[str, Tensor]:
        return {name: self._read_one(number, name) for name in self._empty[number]}

    def _read_one(self, number: int, name: str) -> Tensor:
        tensor = self._stored[f"{number}.{name}"].read().to(self._empty[number][name].dtype)
        return tensor.pin_memory() if self._device.type == "cuda" else tensor

    def _put(self, number: int, tensors: Mapping[str, Tensor]) -> None:
        for name, tensor in tensors.items():
            owner, _, own = name.rpartition(".")
            parameter = nn.Parameter(tensor, requires_grad=False)
            setattr(self.layers[number].get_submodule(owner), own, parameter)


def pager_of(module: nn.Module) -> Pager | None:
    """If its layers are on disk."""
    return next((getattr(part, _MARK) for part in module.modules() if hasattr(part, _MARK)), None)
