"""Where a model runs, and through what."""

import logging
import re
import threading
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import TYPE_CHECKING, Literal, cast, get_args

from polyseme.errors import InputError
from polyseme.models.memory import is_exhaustion

if TYPE_CHECKING:
    import torch

log = logging.getLogger(__name__)

_MPS_TURN = threading.RLock()

Backend = Literal["torch", "transformers", "onnx"]


def check_backend(name: str) -> Backend:
    if name not in get_args(Backend):
        raise InputError(f"the back end is one of {', '.join(get_args(Backend))}, not {name!r}")
    return cast(Backend, name)


def check_device(name: str) -> str:
    """Refuse a device that is not there. torch is imported only to look for a GPU."""
    if not re.fullmatch(r"auto|cpu|mps|cuda(:\d+)?", name):
        raise InputError(f"the device is auto, cpu, cuda, cuda:N or mps, not {name!r}")
    if name == "mps":
        import torch

        if not torch.backends.mps.is_available():
            raise InputError(
                f"mps was asked for, but torch {torch.__version__} finds no Apple GPU here. "
                "That takes a Mac with Apple silicon. Use --device cpu"
            )
    if name.startswith("cuda"):
        import torch

        found = torch.cuda.device_count()
        if int(name.partition(":")[2] or 0) >= found:
            raise InputError(
                f"{name} was asked for, but torch {torch.__version__} finds {found} CUDA "
                "devices here. Use --device cpu, or install a CUDA build of torch"
            )
    return name


def choose_device(name: str) -> "torch.device":
    """``auto`` is the first NVIDIA GPU that torch can use, and never Apple's."""
    import torch

    if check_device(name) == "auto":
        first = next((n for n in range(torch.cuda.device_count()) if not _fault(n)), None)
        name = "cpu" if first is None else f"cuda:{first}" if first else "cuda"
    device = torch.device(name)
    if device.type == "cuda":
        if fault := _fault(device.index or 0):
            raise InputError(f"{name} was asked for, but {fault}. Or use --device cpu")
        # cuDNN's attention makes a plan for each shape of batch, and ours are nearly all different.
        # The switch is the process's, so to set it around each call would not be safe in threads.
        torch.backends.cuda.enable_cudnn_sdp(False)
    return device


def gpus_beside(device: "torch.device") -> list["torch.device"]:
    """The further GPUs that a model may be spread over. ``cuda:N`` means that one alone."""
    import torch

    count = torch.cuda.device_count() if device == torch.device("cuda") else 0
    return [torch.device("cuda", n) for n in range(1, count) if not _fault(n)]


@cache
def _fault(gpu: int) -> str:
    """Why it cannot be used, if so. torch also lists the GPUs that its build has no kernels for."""
    import torch

    try:
        torch.ones(1, device=f"cuda:{gpu}").add_(1).item()
    except RuntimeError as error:
        if is_exhaustion(error):
            return ""
        fault = (
            f"torch {torch.__version__} cannot compute on GPU {gpu} "
            f"({str(error).partition(chr(10))[0]}). Install a build of torch for that GPU and "
            "its driver"
        )
        log.warning("GPU %d is not used: %s", gpu, fault)
        return fault
    return ""


def turn_on(device: "torch.device | str") -> AbstractContextManager[object]:
    """Apple's GPU has one queue of commands, which two threads may not fill at once."""
    return _MPS_TURN if str(device) == "mps" else nullcontext()


def with_float64(name: str) -> str:
    """The device for work that needs float64, which Apple's GPU lacks."""
    return "cpu" if name == "mps" else name


def native_precisions(device: "torch.device") -> tuple[str, ...]:
    """Those that the hardware has instructions for."""
    import torch

    if device.type == "cuda":
        major, _ = torch.cuda.get_device_capability(device)
        return ("float32", *["float16"] * (major >= 7), *["bfloat16"] * (major >= 8))
    if device.type == "mps":
        return ("float32", "float16")
    bfloat16 = _cpu_has("_is_avx512_bf16_supported")
    return ("float32", *["bfloat16"] * bfloat16, *["int8"] * _has_int8())


def _cpu_has(question: str) -> bool:
    """These questions are private, and torch 2.6 has no public one. Without them, float32 works."""
    import torch

    return bool(getattr(torch.cpu, question, bool)())


def _has_int8() -> bool:
    """Where ONEDNN_MAX_CPU_ISA keeps oneDNN from using VNNI, its sums overflow without a word."""
    import torch

    if not (_cpu_has("_is_vnni_supported") and hasattr(torch, "_int_mm")):
        return False
    largest = torch.full((32, 64), 127, dtype=torch.int8)
    return bool((torch._int_mm(largest, largest.T) == 64 * 127**2).all())
