"""Slow work runs on between the page's requests, each of which learns how far it has come."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from typing import Generic, TypeVar

from polyseme.errors import CancelledError
from polyseme.progress import OnProgress, Progress

T = TypeVar("T")

_WAIT_SECONDS = 0.5
#: A page that is waiting asks again at once. Longer silence means that it wants something else.
_ABANDONED_SECONDS = 20.0


class Pending(Exception):
    """The answer is not there yet. The same request, sent again, goes on waiting for it."""

    def __init__(self, progress: Progress) -> None:
        self.progress = progress


class _Job(Generic[T]):
    def __init__(self, stage: str, work: Callable[[OnProgress], T]) -> None:
        self.future: Future[T] = Future()
        self.progress, self.asked = Progress(stage, 0, 0, ""), time.monotonic()
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    @property
    def abandoned(self) -> bool:
        return time.monotonic() - self.asked > _ABANDONED_SECONDS

    @property
    def failed(self) -> bool:
        return self.future.done() and self.future.exception() is not None

    def _run(self, work: Callable[[OnProgress], T]) -> None:
        try:
            self.future.set_result(work(self._report))
        except Exception as error:
            self.future.set_exception(error)

    def _report(self, progress: Progress) -> None:
        if self.abandoned:
            raise CancelledError("the page no longer waits for this")
        self.progress = progress


class Jobs(Generic[T]):
    """Remembers the latest ``most`` results. A failure is told once, and then tried again."""

    def __init__(self, stage: str, most: int) -> None:
        self._stage, self._most = stage, most
        self._jobs: OrderedDict[Hashable, _Job[T]] = OrderedDict()
        self._lock = threading.Lock()

    def result(self, key: Hashable, work: Callable[[OnProgress], T]) -> T:
        with self._lock:
            job = self._jobs.pop(key, None)
            if job is None or (job.failed and job.abandoned):
                job = _Job(self._stage, work)
            job.asked, self._jobs[key] = time.monotonic(), job
            finished = [own for own, other in self._jobs.items() if other.future.done()]
            for own in finished[: -self._most]:
                del self._jobs[own]
        if not wait([job.future], _WAIT_SECONDS).done:
            raise Pending(job.progress)
        if job.failed:
            with self._lock:
                self._jobs.pop(key, None)
            # The page is waiting after all, as when a machine wakes from sleep.
            if isinstance(job.future.exception(), CancelledError):
                raise Pending(job.progress)
        return job.future.result()
