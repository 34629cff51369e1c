"""To a GPU and back. With CUDA, through pinned memory and without waiting for the copy."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor


def to_device(values: ArrayLike | Tensor, device: torch.device) -> Tensor:
    tensor = values if isinstance(values, Tensor) else torch.from_numpy(np.array(values))
    if device.type == "cuda":
        return tensor.pin_memory().to(device, non_blocking=True)
    return tensor.to(device)


def start_return(tensors: Sequence[Tensor]) -> Callable[[], list[NDArray[np.floating]]]:
    """Start copying to the host, beside whatever is computed next. The function waits for it."""
    if not tensors[0].is_cuda:
        arrays = [tensor.cpu().numpy() for tensor in tensors]
        return lambda: arrays
    stream = _copying_stream(tensors[0].device)
    stream.wait_stream(torch.cuda.current_stream(stream.device))
    copies = [torch.empty(tensor.shape, dtype=tensor.dtype, pin_memory=True) for tensor in tensors]
    with torch.cuda.stream(stream):
        for copy, tensor in zip(copies, tensors, strict=True):
            copy.copy_(tensor, non_blocking=True)
            # Or its memory could be given to the next batch before the copy has read it.
            tensor.record_stream(stream)
    arrived = stream.record_event()

    def finish() -> list[NDArray[np.floating]]:
        arrived.synchronize()
        return [copy.numpy() for copy in copies]

    return finish


@cache
def _copying_stream(device: torch.device) -> torch.cuda.Stream:
    return torch.cuda.Stream(device)
