"""How much memory is left for a model, under whatever limits this process runs."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from polyseme.errors import InputError, ModelError

if TYPE_CHECKING:
    import torch

_LIMIT = "POLYSEME_MODEL_MEMORY"
# For each version of cgroups: its folder, the files of limits and of use, and a statistic's prefix.
_V1 = "memory", ("memory.limit_in_bytes",), "memory.usage_in_bytes", "total_"
_V2 = "", ("memory.max", "memory.high"), "memory.current", ""


def room(device: torch.device) -> int:
    """The bytes that a model and its work may still take there."""
    import torch

    if device.type == "cuda":
        unused = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
        free = torch.cuda.mem_get_info(device)[0] + unused
    elif device.type == "mps":
        own = torch.mps.recommended_max_memory() - torch.mps.current_allocated_memory()
        free = min(own, host_room())
    else:
        free = host_room()
    return min([free, *_asked()])


def host_room() -> int:
    """The least of the machine's free memory, a container's, and this process's own limits."""
    import psutil

    return max(0, min([psutil.virtual_memory().available, *cgroup_rooms(), *_rlimit_rooms()]))


def cgroup_rooms(root: Path = Path("/")) -> Iterator[int]:
    """What is left under each limit of this process's group, and of the groups above it.

    A container may see only its own group, as the root, and still be told that group's full path.
    """
    listed = root / "proc/self/cgroup"
    for line in listed.read_text().splitlines() if listed.exists() else ():
        _, controllers, path = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        mount, limits, usage, prefix = _V1 if controllers else _V2
        own = Path(path.lstrip("/"))
        for group in (root / "sys/fs/cgroup" / mount / one for one in (own, *own.parents)):
            with suppress(OSError):
                stat = dict(map(str.split, (group / "memory.stat").read_text().splitlines()))
                # The page cache counts as use, but gives way.
                cache = sum(int(stat.get(f"{prefix}{k}active_file", 0)) for k in ("", "in"))
                used = int((group / usage).read_text()) - cache
                for limit in ((group / name).read_text().strip() for name in limits):
                    if limit != "max":
                        yield int(limit) - used


def _rlimit_rooms() -> Iterator[int]:
    """``ulimit -v`` and ``ulimit -d``, which some clusters' schedulers set."""
    if sys.platform == "linux":
        import resource

        import psutil

        used = psutil.Process().memory_info()
        for kind, taken in ((resource.RLIMIT_AS, used.vms), (resource.RLIMIT_DATA, used.data)):
            if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                yield limit - taken


def _asked() -> list[int]:
    from pydantic import ByteSize, TypeAdapter, ValidationError

    if not (given := os.environ.get(_LIMIT)):
        return []
    try:
        return [TypeAdapter(ByteSize).validate_python(given)]
    except ValidationError:
        raise InputError(f"{_LIMIT} is a size such as 8GB or 500MiB, not {given!r}") from None


def is_exhaustion(error: BaseException) -> bool:
    """Only CUDA's allocator has a class of its own. The CPU's and Apple's have their words."""
    words = ("out of memory", "can't allocate memory", "CUBLAS_STATUS_ALLOC_FAILED")
    return isinstance(error, MemoryError) or (
        isinstance(error, RuntimeError)
        and (type(error).__name__ == "OutOfMemoryError" or any(w in str(error) for w in words))
    )


class OutOfMemoryError(ModelError):
    """A model, or an analysis, that does not fit its device."""


@contextmanager
def needing_memory(what: str, advice: str) -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if not is_exhaustion(error):
            raise
        raise OutOfMemoryError(f"the device has too little memory for {what}. {advice}") from error
