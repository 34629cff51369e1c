"""A linear layer, computed in the fastest way that there is for the device and the batch."""

import platform
from functools import cached_property

import torch
from torch import Tensor
from torch.nn.functional import linear

from polyseme.models import onednn

#: From about here on, laying the weights out costs less than torch's usual kernel gains.
ENOUGH_ROWS = 128
#: And from here on it hardly counts.
MANY_ROWS = 384


def _is_x86() -> bool:
    return platform.machine().lower() in ("x86_64", "amd64")


def _has_avx512() -> bool:
    return torch.backends.cpu.get_cpu_capability() == "AVX512"


def has_onednn(weight: Tensor) -> bool:
    return weight.is_cpu and weight.dtype == torch.float32 and _is_x86() and onednn.is_available()


class Dense:
    """There is a faster way in float32 on x86, which keeps a second set of weights.

    torch's usual product lays the weights out again on every call, which is most of the work for
    a sentence or two. Those go to oneDNN, which keeps a copy in the layout of its kernels.

    With AVX-512, oneDNN takes all rows: on AMD's processors, torch's product is half as fast.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        self._weight, self._bias = weight.detach(), bias if bias is None else bias.detach()
        self._packs = has_onednn(weight)
        self._fuses = self._packs and _has_avx512()

    def __call__(self, rows: Tensor) -> Tensor:
        if self._fuses or (self._packs and len(rows) < ENOUGH_ROWS):
            return onednn.linear(rows, self._packed, self._bias)
        return linear(rows, self._weight, self._bias)

    def then_gelu(self, rows: Tensor) -> Tensor:
        # With AVX2, oneDNN's GELU takes three times as long as torch's.
        if self._fuses and self._bias is not None:
            return onednn.linear_then_gelu(rows, self._packed, self._bias)
        result: Tensor = torch.ops.aten.gelu_(self(rows))
        return result

    @cached_property
    def _packed(self) -> Tensor:
        return onednn.pack(self._weight, MANY_ROWS)


class LeanDense:
    """For large models: one set of weights, in the layout that suits large batches."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        self._weight, self._bias = weight.detach(), bias if bias is None else bias.detach()
        self._packed = has_onednn(weight) and _has_avx512()
        if self._packed:
            self._weight = onednn.pack(self._weight.contiguous(), MANY_ROWS)

    def __call__(self, rows: Tensor) -> Tensor:
        product = onednn.linear if self._packed else linear
        return product(rows, self._weight, self._bias)
