"""Which models stay in memory."""

import gc
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from polyseme.models.heap import give_back

T = TypeVar("T")


class Loaded(Generic[T]):
    """The ``most`` that were used last. Threads take turns, so none is loaded twice."""

    def __init__(self, most: int = 1) -> None:
        self._most, self._held, self._lock = most, OrderedDict[Hashable, T](), threading.Lock()

    def get(
        self, key: Hashable, load: Callable[[], T], fits: Callable[[], bool] = lambda: True
    ) -> T:
        """Others make way, the least recently used first, until the new one ``fits``."""
        with self._lock:
            if key not in self._held:
                # First, since memory may not hold one more.
                while self._held and (len(self._held) >= self._most or not fits()):
                    self._drop_oldest()
                self._held[key] = load()
                give_back()
            self._held.move_to_end(key)
            return self._held[key]

    def __contains__(self, key: Hashable) -> bool:
        return key in self._held

    def discard(self, key: Hashable) -> None:
        with self._lock:
            if key in self._held:
                self._held.move_to_end(key, last=False)
                self._drop_oldest()

    def clear(self) -> bool:
        """Whether there was any to drop."""
        with self._lock:
            had = bool(self._held)
            while self._held:
                self._drop_oldest()
            return had

    def _drop_oldest(self) -> None:
        self._held.popitem(last=False)
        # A model's parts may refer to each other.
        gc.collect()
        give_back()
