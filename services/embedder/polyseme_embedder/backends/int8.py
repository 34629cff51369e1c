"""A linear layer whose products are of 8-bit integers."""

import torch
from torch import Tensor

_LARGEST = 127


class Int8Dense:
    """Each token has a scale of its own, so how it is rounded does not depend on its batch."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        steps, scales = _quantise(weight.detach())
        self._steps, self._scales, self._bias = steps.T, scales.T, bias.detach()

    def __call__(self, rows: Tensor) -> Tensor:
        steps, scales = _quantise(rows)
        product = torch._int_mm(steps, self._steps).float().mul_(scales)
        return torch.addcmul(self._bias, product, self._scales, out=product)

    def then_gelu(self, rows: Tensor) -> Tensor:
        result: Tensor = torch.ops.aten.gelu_(self(rows))
        return result


def _quantise(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Whole numbers, and what one is worth in each row."""
    largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
    scales = largest.div_(_LARGEST).clamp_(min=torch.finfo(rows.dtype).tiny)
    return (rows / scales).round_().to(torch.int8), scales
