"""The finished fits of an analysis that is not, so that an interruption costs only the last."""

import logging
import time
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol, TypeVar
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from polyseme.errors import StoreError
from polyseme.files import publishing

log = logging.getLogger(__name__)

FORMAT_VERSION = 1
#: Fits that are quicker than this share a file, and a kill loses those that are not yet written.
WRITE_SECONDS = 1.0

#: A named tuple of arrays and numbers.
Record = TypeVar("Record", bound=tuple[Any, ...])


class Keep(Protocol):
    def __call__(self, kind: type[Record], fit: Callable[[], Record]) -> Record: ...


def unkept(kind: type[Record], fit: Callable[[], Record]) -> Record:
    return fit()


class Journal:
    """One request always makes the same fits in the same order, so each is known by its number.

    ``STEM-N.npz`` holds some fits from the Nth on. Runs that share a store may cut theirs in other
    places, and each still reads a true series.
    """

    def __init__(self, stem: Path) -> None:
        self._stem, self._written_at = stem, time.monotonic()
        #: How many fits have been read or written. The new ones follow those.
        self._stored = 0
        self._kept, self._new = deque[list[Any]](), list[tuple[Any, ...]]()

    def keep(self, kind: type[Record], fit: Callable[[], Record]) -> Record:
        """What the next fit gave in an earlier run, or else what it gives now."""
        if not self._kept and not self._new:
            self._kept.extend(self._read())
            self._stored += len(self._kept)
        if self._kept:
            return kind(*self._kept.popleft())
        self._new.append(found := fit())
        if time.monotonic() - self._written_at >= WRITE_SECONDS:
            self.write()
        return found

    def write(self) -> None:
        arrays = {f"{n}.{k}": own for n, one in enumerate(self._new) for k, own in enumerate(one)}
        if arrays:
            write_archive(self._path(self._stored), arrays)
        self._stored, self._new = self._stored + len(self._new), []
        self._written_at = time.monotonic()

    def remove(self) -> None:
        for path in self._stem.parent.glob(f"{self._stem.name}-*.npz"):
            with suppress(OSError):
                path.unlink()

    def _read(self) -> list[list[Any]]:
        fits: dict[str, list[Any]] = {}
        for name, array in read_archive(self._path(self._stored)).items():
            fits.setdefault(name.partition(".")[0], []).append(
                array if array.ndim else array.item()
            )
        return list(fits.values())

    def _path(self, first: int) -> Path:
        return self._stem.with_name(f"{self._stem.name}-{first}.npz")


def write_archive(path: Path, arrays: Mapping[str, Any]) -> bool:
    """Whether it was written. An analysis needs only to read its store, which may be full."""
    with suppress(StoreError):
        with publishing(path) as partial, partial.open("wb") as file:
            np.savez(file, format_version=FORMAT_VERSION, **arrays)
        return True
    return False


def read_archive(path: Path) -> dict[str, NDArray[Any]]:
    """In the order written. Empty if there is none that can be used."""
    try:
        with path.open("rb") as raw, np.load(raw) as file:
            arrays = dict(file)
        if (version := arrays.pop("format_version")) != FORMAT_VERSION:
            raise ValueError(f"format version {version}")
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, EOFError, BadZipFile, KeyError, ValueError, RuntimeError) as error:
        log.warning("cannot read %s (%s), so those probes are fitted again", path, error)
        return {}
    return arrays
