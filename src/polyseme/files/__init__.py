"""Write files so that a kill or a full disk leaves the old state or the new, never half."""

import errno
import hashlib
import os
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from polyseme.errors import DiskFullError, StoreError
from polyseme.files.quota import charge

PARTIAL_SUFFIX = ".partial"
_SYNC_BYTES = 2**20


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write ``path`` into an error that says what to do."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise DiskFullError(
                f"no room to write {path} ({error.strerror}). Finished work is kept: "
                "free some space and run the same command again"
            ) from error
        raise StoreError(f"cannot write {path}: {error.strerror or error}") from error


def sync_file(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


@contextmanager
def publishing(path: Path) -> Iterator[Path]:
    """Give a temporary name to write to, then sync that file and rename it to ``path``."""
    with _partial_beside(path) as partial:
        yield partial
        _settle(partial)
        partial.replace(path)


def publish(path: Path, content: bytes) -> None:
    with publishing(path) as partial:
        partial.write_bytes(content)


def publish_by_digest(
    stem: Path,
    ending: Callable[[str], str],
    parts: Iterable[memoryview],
    needless: Callable[[], bool],
) -> None:
    """The name is ``stem`` and the ending for its SHA-256, which is found while it is written.

    The parts may be slow to come, so ``needless`` is asked after the last.
    """
    sha = hashlib.sha256()
    with _partial_beside(stem) as partial:
        with ThreadPoolExecutor(1, "polyseme-hash") as beside:
            with partial.open("wb") as file, ThreadPoolExecutor(1, "polyseme-sync") as syncing:
                early = _EarlySync(file, syncing)
                for part in parts:
                    beside.submit(sha.update, part)
                    file.write(part)
                    early.start_if_due()
                early.finish()
            if needless():
                return
            _settle(partial)
        digest = sha.hexdigest()
        path = partial.replace(f"{stem}{ending(digest)}")
        # Another process may already have removed the set.
        with suppress(FileNotFoundError):
            _digest_of_now(path).append(digest)


class _EarlySync:
    """Syncs a large file while it grows, so that the sync at its end has little left to do."""

    def __init__(self, file: BinaryIO, thread: ThreadPoolExecutor) -> None:
        self._file, self._thread, self._synced = file, thread, 0
        self._latest: Future[None] | None = None

    def start_if_due(self) -> None:
        """Never waits for a disk that is slower than the writer."""
        busy = self._latest and not self._latest.done()
        if not busy and (size := self._file.tell()) - self._synced >= _SYNC_BYTES:
            self.finish()
            self._synced, self._latest = size, self._thread.submit(os.fsync, self._file.fileno())

    def finish(self) -> None:
        """A failed write is reported to one sync only, so none may go unheard."""
        if self._latest:
            self._latest.result()


def file_digest(path: Path) -> str:
    """A file's SHA-256, read again only when the file has changed."""
    if not (known := _digest_of_now(path)):
        with path.open("rb") as file:
            known.append(hashlib.file_digest(file, "sha256").hexdigest())
    return known[0]


def _digest_of_now(path: Path) -> list[str]:
    stat = path.stat()
    return _remembered(path, stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)


@lru_cache(maxsize=16384)
def _remembered(*_state: object) -> list[str]:
    """Where the digest of a file in this state is kept. Empty until it is known."""
    return []


@contextmanager
def _partial_beside(path: Path) -> Iterator[Path]:
    partial = path.with_name(f".{uuid.uuid4().hex}{PARTIAL_SUFFIX}")
    try:
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            yield partial
    finally:
        with suppress(OSError):
            partial.unlink()


def _settle(partial: Path) -> None:
    charge(partial)
    sync_file(partial)
