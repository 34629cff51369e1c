"""Each contender in a process of its own, which keeps its model loaded and has its own peak."""

import gc
import os
import resource
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.extraction.contenders import Contender, Setup

_loaded: list[Contender] = []


class Timed(NamedTuple):
    seconds: float
    vectors: Any
    #: Of the process, so far.
    peak_bytes: int


class Worker(ProcessPoolExecutor):
    def __init__(self, make: Callable[[], Contender]) -> None:
        super().__init__(1, get_context("spawn"))
        self._make = make

    def run(self, path: Path, size: int = 1) -> Timed:
        return self.submit(_run, self._make, path, size).result()


def _run(make: Callable[[], Contender], path: Path, size: int) -> Timed:
    with Path(os.devnull).open("w") as void, redirect_stdout(void), redirect_stderr(void):
        if not _loaded:
            _loaded.append(make())
        # A full collection takes a third of a second beside torch, and would fall on any one run.
        gc.collect()
        started = time.perf_counter()
        vectors = _loaded[0](path, size)
        seconds = time.perf_counter() - started
    peak = _peak_bytes()
    return Timed(seconds, vectors(), peak)


def _peak_bytes() -> int:
    """On Linux, getrusage would start from the size of the process that started this one."""
    if sys.platform == "linux":
        return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


@contextmanager
def embedder_server(setup: Setup) -> Iterator[tuple[str, str]]:
    """Its address, and its name for the model."""
    command = [sys.executable, "-m", "polyseme", "serve", "embedder", "--port=0"]
    command += [f"--store={setup.store}", f"--device={setup.device}"]
    is_folder = Path(setup.model).is_dir()
    command += [f"--model=own={setup.model}"] * is_folder
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server,
        ThreadPoolExecutor(1) as beside,
    ):
        try:
            line = next(line for line in server.stderr or () if "listening on" in line)
            # It logs every call, and would stall at a full pipe.
            beside.submit(deque, server.stderr or (), 0)
            yield line.split()[-1], "own" if is_folder else setup.model
        finally:
            server.terminate()
