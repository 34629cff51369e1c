"""One extraction on all replicas of the embedder, which divide its shards through their store."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from queue import Empty, SimpleQueue

from polyseme.activations import EmbedSettings, Extraction
from polyseme.errors import CancelledError, UnavailableError
from polyseme.progress import OnProgress, Progress, silent
from polyseme.rpc.embedder_client import EmbedderClient
from polyseme.rpc.outage import Outage
from polyseme.rpc.replicas import Replica, Replicas, resolve

log = logging.getLogger(__name__)

_LOOK_SECONDS = 2.0
#: How long the others have to say what they did, once one replica has sealed the set.
_GRACE_SECONDS = 3.0

Event = Progress | Extraction | Exception


class _Calls:
    """A thread for each replica. Their events come to the caller's thread, in one queue."""

    def __init__(self, work: Callable[[Replica, "_Calls"], Extraction]) -> None:
        self._work = work
        self._events: SimpleQueue[tuple[Replica, Event]] = SimpleQueue()
        self._over = False
        self.running: set[Replica] = set()
        self.clients: list[EmbedderClient] = []

    def start(self, replica: Replica) -> None:
        self.running.add(replica)
        threading.Thread(target=self._run, args=(replica,), daemon=True).start()

    def report(self, replica: Replica, progress: Progress) -> None:
        if self._over:
            raise CancelledError("the extraction is over")
        self._events.put((replica, progress))

    def next(self) -> tuple[Replica, Event] | None:
        with suppress(Empty):
            replica, event = self._events.get(timeout=0.25)
            if not isinstance(event, Progress):
                self.running.remove(replica)
            return replica, event
        return None

    def close(self) -> None:
        self._over = True
        for client in self.clients:
            client.close()

    def _run(self, replica: Replica) -> None:
        try:
            self._events.put((replica, self._work(replica, self)))
        except Exception as error:
            self._events.put((replica, error))


class EmbedderReplicas(Replicas):
    """A remote ``polyseme.protocols.Embedder``, whose extractions use every replica."""

    def __init__(self, addresses: str, *, patience: float = 120.0, reached: bool = False) -> None:
        super().__init__(EmbedderClient, addresses, patience=patience, reached=reached)

    def extract(
        self,
        corpus: str,
        settings: EmbedSettings,
        on_progress: OnProgress = silent,
        within: str = "",
    ) -> Extraction:
        self.describe(settings.model)
        outage = Outage(self._patience)

        def work(replica: Replica, calls: _Calls) -> Extraction:
            with self._visit(replica, outage) as client:
                calls.clients.append(client)
                self._describe(settings.model, replica, client)
                answer: Extraction = client.extract(
                    corpus, settings, partial(calls.report, replica), *filter(None, [within])
                )
                return answer

        with closing(_Calls(work)) as calls:
            answers = [self._await_first(calls, outage, on_progress)]
            deadline = time.monotonic() + _GRACE_SECONDS
            while calls.running and time.monotonic() < deadline:
                match calls.next():
                    case _, Extraction() as answer:
                        answers.append(answer)
        return replace(
            answers[0],
            computed_shards=sum(answer.computed_shards for answer in answers),
            warnings=tuple(dict.fromkeys(w for answer in answers for w in answer.warnings)),
        )

    def _await_first(self, calls: _Calls, outage: Outage, on_progress: OnProgress) -> Extraction:
        """A replica answers only when the set is whole, so the first answer ends the work."""
        asked: set[Replica] = set()
        failed: dict[Replica, Exception] = {}
        shown: Progress | None = None
        next_look, advanced = 0.0, False
        while True:
            if not calls.running or time.monotonic() >= next_look:
                # New replicas join at any time. Lost ones are tried again only beside progress,
                # or all together, or else an outage would have no moment at which to begin.
                asked = set(calls.running) if advanced or not calls.running else asked
                for replica in set(resolve(self._addresses)) - asked - failed.keys():
                    calls.start(replica)
                    asked.add(replica)
                next_look, advanced = time.monotonic() + _LOOK_SECONDS, False
            match calls.next():
                case _, Extraction() as answer:
                    for replica, error in failed.items():
                        log.warning("the replica at %s failed: %s", replica.address, error)
                    if shown and shown.done < shown.total:
                        on_progress(shown._replace(done=shown.total))
                    return answer
                case _, Progress() as progress:
                    if not shown or progress.done > shown.done:
                        shown, advanced = progress, True
                        outage.end()
                    on_progress(shown)
                case replica, UnavailableError() as error:
                    self._lose(replica, error, alone=not calls.running)
                    if not calls.running and not failed:
                        outage.wait(error)
                case replica, Exception() as error:
                    # Perhaps this one's alone, as when its GPU is full.
                    failed[replica] = error
            if failed and not calls.running:
                raise next(iter(failed.values()))
