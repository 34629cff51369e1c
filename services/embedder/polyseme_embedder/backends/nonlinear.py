"""The activation functions of decoders, by transformers' names. Each overwrites its argument."""

import math
from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import relu, silu

Activation = Callable[[Tensor], Tensor]

# Twice the coefficients of x and x³ in the argument of tanh.
_LINEAR = math.sqrt(8 / math.pi)
_CUBIC = 0.044715 * _LINEAR
# So many numbers and their gates stay in a core's cache between the four steps.
_AT_A_TIME = 2**15


def _gelu_by_tanh(rows: Tensor) -> Tensor:
    """As x * sigmoid(2u), which equals x * (1 + tanh(u)) / 2. torch's tanh is slow on a CPU."""
    if not rows.is_cpu or rows.dtype != torch.float32:
        result: Tensor = torch.ops.aten.gelu_(rows, approximate="tanh")
        return result
    linear = rows.new_tensor(_LINEAR)
    for part in rows.view(-1).split(_AT_A_TIME * torch.get_num_threads()):
        part.mul_(torch.addcmul(linear, part, part, value=_CUBIC).mul_(part).sigmoid_())
    return rows


ACTIVATIONS: dict[str, Activation] = {
    "gelu": torch.ops.aten.gelu_,
    "gelu_fast": _gelu_by_tanh,
    "gelu_new": _gelu_by_tanh,
    "gelu_pytorch_tanh": _gelu_by_tanh,
    "relu": partial(relu, inplace=True),
    "silu": partial(silu, inplace=True),
}
