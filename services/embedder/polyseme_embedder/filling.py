"""Compute a folder's missing shards, writing some and tokenizing the next beside the model."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack
from functools import partial
from typing import TYPE_CHECKING, Protocol

from polyseme.progress import OnProgress, Progress
from polyseme_embedder.alignment import AlignedText, Aligner, TextTargets
from polyseme_embedder.passes import Kind, Own
from polyseme_embedder.sharding import Load

if TYPE_CHECKING:
    from polyseme_embedder.network import Network

#: From some shards' numbers and texts, their passes and the function that publishes their results.
#: That is called on another thread before they run, so it waits for what it needs. It must stop
#: waiting when the context is left.
Begin = Callable[
    [dict[int, list[AlignedText]]], AbstractContextManager[tuple[Kind[Own], Callable[[], None]]]
]


class Folder(Protocol):
    """Numbered shards, whatever they hold. See ``SetFolder``."""

    def intact_shards(self) -> Collection[int]: ...

    def count_published(self) -> int: ...

    def claim_blocks(
        self, numbers: Iterable[int], claims: ExitStack, together: Callable[[list[int]], bool]
    ) -> Iterator[list[int]]: ...


def fill(
    folder: Folder,
    shards: Sequence[Sequence[TextTargets]],
    aligner: Aligner,
    begin: Begin[Own],
    load: Callable[[], "Network"],
    stage: str,
    on_progress: OnProgress,
    weigh: Callable[[dict[int, Sequence[TextTargets]]], Mapping[int, Load]],
) -> int:
    """Returns how many shards this call computed. Other writers may compute the rest.

    The network takes as many at once as it holds. ``weigh`` is called before it is loaded.
    """
    missing = sorted(set(range(len(shards))) - set(folder.intact_shards()))
    if not missing:
        return 0
    loads, computed = weigh({number: shards[number] for number in missing}), 0
    progress = Progress(stage, 0, len(shards), "shards")

    def align(number: int) -> list[AlignedText]:
        return list(map(aligner.align, shards[number]))

    def together(block: list[int]) -> bool:
        return load().holds([loads[number] for number in block])

    # Leaving the block waits for the shards that are being written, also after an error.
    with (
        ExitStack() as claims,
        ThreadPoolExecutor(1, "polyseme-align") as beside,
        ThreadPoolExecutor(1, "polyseme-write") as writer,
    ):
        ahead: dict[int, Future[list[AlignedText]]] = {}
        written: Future[None] = writer.submit(lambda: None)
        for block in folder.claim_blocks(missing, claims, together):
            aligned = {n: ahead[n].result() if n in ahead else align(n) for n in block}
            after = bisect_right(missing, block[-1])
            ahead = {n: beside.submit(align, n) for n in missing[after : after + len(block)]}
            # Loaded before the first report, so that the time left is not judged by it.
            network = load()
            done = max(folder.count_published(), len(shards) - len(missing) + computed)
            report = partial(on_progress, progress._replace(done=done))
            report()
            with begin(aligned) as (kind, publish):
                earlier, written = written, writer.submit(publish)
                network.run(kind, report)
            earlier.result()
            computed += len(block)
        written.result()
    if computed:
        on_progress(progress._replace(done=progress.total))
    return computed
