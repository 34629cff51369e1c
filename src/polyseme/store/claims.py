"""How writers divide a set's shards among themselves: an empty file for each one in hand.

A claim is only a hint, and nothing is locked. On a volume that ignores claims, shows them late or
has a wrong clock, some shards are computed twice and none is wrong.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import count, zip_longest
from pathlib import Path

from polyseme.cancellation import stop_if_cancelled
from polyseme.files import writing

_LEAST_WAIT_SECONDS = 2.0
#: For a writer that has no shard of its own to judge by: twice a laptop's time for one.
_BLIND_WAIT_SECONDS = 15.0
_POLL_SECONDS = 0.05


class Claims:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def share(
        self, numbers: Iterable[int], published: Callable[[int], bool], held: ExitStack
    ) -> Iterator[int]:
        """As ``share_blocks``, one shard at a time."""
        return (number for (number,) in self.share_blocks(numbers, published, held))

    def share_blocks(
        self,
        numbers: Iterable[int],
        published: Callable[[int], bool],
        held: ExitStack,
        together: Callable[[list[int]], bool] = lambda _: False,
    ) -> Iterator[list[int]]:
        """Yield the shards that fall to this writer, and end when the others' are published.

        They come in blocks, of as many as it can compute ``together``. Another's claim holds for
        twice as long as this writer's slowest block took. After that its writer is dead or slow,
        and the shard is claimed anew, so that only one takes it over.
        """
        slowest, left = 0.0, list(numbers)
        for attempt in count():
            theirs, block = [], list[int]()
            for number, following in zip_longest(left, left[1:]):
                if not self._take(self._path(number, attempt), held):
                    theirs.append(number)
                elif not published(number):
                    block.append(number)
                if block and (following is None or not together([*block, following])):
                    begun = time.monotonic()
                    yield block
                    slowest, block = max(slowest, time.monotonic() - begun), []
            patience = max(2 * slowest, _LEAST_WAIT_SECONDS) if slowest else _BLIND_WAIT_SECONDS
            left = []
            for number in theirs:
                if not published(number):
                    self._await_release(self._path(number, attempt), patience)
                if not published(number):
                    left.append(number)
            if not left:
                return

    def clear(self, number: int) -> None:
        for path in self._folder.glob(f".{number:06}*.claim"):
            path.unlink(missing_ok=True)

    def _path(self, number: int, attempt: int) -> Path:
        return self._folder / f".{number:06}{'+' * attempt}.claim"

    @staticmethod
    def _take(path: Path, held: ExitStack) -> bool:
        with writing(path):
            try:
                path.touch(exist_ok=False)
            except FileExistsError:
                return False
        held.callback(path.unlink, missing_ok=True)
        return True

    @staticmethod
    def _await_release(path: Path, patience: float) -> None:
        with suppress(FileNotFoundError):
            age = max(time.time() - path.stat().st_mtime, 0)
            deadline = time.monotonic() + patience - age
            while path.exists() and time.monotonic() < deadline:
                stop_if_cancelled()
                time.sleep(_POLL_SECONDS)
