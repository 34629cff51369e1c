"""Compute a set's missing shards, writing their layers and tokenizing the next beside the model."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

from polyseme.progress import OnProgress, Progress
from polyseme.store.sets import SetFolder
from polyseme.store.shards import OnLayer
from polyseme_embedder.alignment import AlignedText, Aligner, TextTargets
from polyseme_embedder.models import Model
from polyseme_embedder.pooling import compute_into, empty_shard

if TYPE_CHECKING:
    from polyseme_embedder.network import Network


def fill(
    folder: SetFolder,
    texts: Sequence[TextTargets],
    model: Model,
    load: Callable[[], "Network"],
    on_progress: OnProgress,
) -> int:
    """Returns how many shards this call computed. Other writers may compute the rest."""
    plan, aligner = folder.plan, Aligner(model, folder.plan.settings)
    missing = sorted(set(range(len(plan.shards))) - set(folder.intact_shards()))
    following, computed = dict(pairwise(missing)), 0
    progress = Progress(f"Embedding with {model.info.name}", 0, len(plan.shards), "shards")

    def align(number: int) -> list[AlignedText]:
        return [aligner.align(texts[text]) for text in plan.shards[number]]

    # Leaving the block waits for the shard that is being written, also after an error.
    with (
        ExitStack() as claims,
        ThreadPoolExecutor(1, "polyseme-align") as beside,
        ThreadPoolExecutor(1, "polyseme-write") as writer,
    ):
        ahead: dict[int, Future[list[AlignedText]]] = {}
        written: Future[None] = writer.submit(lambda: None)
        for number in folder.claim_shards(missing, claims):
            aligned = ahead[number].result() if number in ahead else align(number)
            ahead = {n: beside.submit(align, n) for n in [following.get(number)] if n is not None}
            # Loaded before the first report, so that the time left is not judged by it.
            network = load()
            done = max(folder.count_published(), len(plan.shards) - len(missing) + computed)
            report = partial(on_progress, progress._replace(done=done))
            report()
            shard, earlier = empty_shard(aligned, plan.settings, model.info.width), written
            with _signals(plan.settings.kept_layers) as (on_layer, await_layer):
                written = writer.submit(folder.publish, number, shard, await_layer)
                compute_into([(aligned, shard)], network, model, plan.settings, report, on_layer)
            earlier.result()
            computed += 1
        written.result()
    if computed:
        on_progress(progress._replace(done=progress.total))
    return computed


@contextmanager
def _signals(layers: Sequence[int]) -> Iterator[tuple[OnLayer, OnLayer]]:
    """One function says that a layer is whole. The other waits, and raises if it never will be."""
    whole = {layer: Future[None]() for layer in layers}
    try:
        yield lambda layer: whole[layer].set_result(None), lambda layer: whole[layer].result()
    finally:
        for future in whole.values():
            future.cancel()
