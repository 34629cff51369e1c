"""Writers divide shards by their claims, and none is lost where claims fail."""

import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

from polyseme.store import claims
from polyseme.store.claims import Claims

SHARDS = range(9)
#: Before any file of a test is made, so that a living writer's claim has no age.
START = 1000.0


class Clock:
    """It stands still, unless a test moves it or has it run while a writer sleeps."""

    def __init__(self):
        self.now, self.runs, self._naps = START, False, 0

    def time(self):
        return self.now

    monotonic = time

    def sleep(self, seconds):
        self._naps += 1
        assert self._naps < 50_000, "a writer waits for ever"
        if self.runs:
            self.now += seconds
        else:
            time.sleep(0.001)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setattr(claims, "time", Clock())
    return claims.time


def write_together(folder, writers, compute=lambda: None):
    """Each shard as often as it was computed. All writers have their first in hand at once."""
    computed, together = [], threading.Barrier(writers, timeout=60)

    def write(_):
        own = Claims(folder)
        with ExitStack() as held:
            for turn, number in enumerate(own.share(SHARDS, computed.__contains__, held)):
                if not turn:
                    together.wait()
                compute()
                computed.append(number)
                own.clear(number)

    with ThreadPoolExecutor(writers) as threads:
        list(threads.map(write, range(writers)))
    return sorted(computed)


def test_no_shard_is_computed_twice(tmp_path):
    assert write_together(tmp_path, 4) == list(SHARDS)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("left", [[".000004.claim"], [".000004.claim", ".000004+.claim"]])
def test_one_writer_takes_over_from_a_dead_one(tmp_path, left):
    for name in left:
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 0))
    assert write_together(tmp_path, 4) == list(SHARDS)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("made", "shard_seconds", "wait"),
    [(START, 5, 10), (START, 0.5, 2), (START, 0, 15), (START - 6, 0, 9), (2**32, 5, 10)],
    ids=["twice its own", "at least", "nothing to judge by", "partly spent", "from the future"],
)
def test_a_claim_is_not_waited_for_for_ever(tmp_path, clock, made, shard_seconds, wait):
    def compute():
        clock.now += shard_seconds

    # The wait begins when the other eight shards are done.
    clock.now, clock.runs = START - 8 * shard_seconds, True
    (tmp_path / ".000004.claim").touch()
    os.utime(tmp_path / ".000004.claim", (made, made))
    assert write_together(tmp_path, 1, compute) == list(SHARDS)
    assert clock.now - START - shard_seconds == pytest.approx(wait, abs=0.1)


def test_a_volume_that_gives_a_claim_to_everyone_only_costs_work(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "touch", lambda path, exist_ok: path.write_bytes(b""))
    computed = write_together(tmp_path, 4)
    assert (set(computed), computed.count(0)) == (set(SHARDS), 4)


def test_a_block_passes_over_anothers_shard_and_those_that_are_published(tmp_path):
    with ExitStack() as held:
        assert next(Claims(tmp_path).share([2], lambda _: False, held)) == 2
        blocks = Claims(tmp_path).share_blocks(SHARDS, {4}.__contains__, held, lambda b: len(b) < 4)
        assert [next(blocks) for _ in range(3)] == [[0, 1, 3], [5, 6, 7], [8]]
