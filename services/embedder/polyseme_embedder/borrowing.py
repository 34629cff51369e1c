"""Fill the set of a part of a corpus from the set of the whole, with no pass through the model."""

from collections.abc import Sequence

from polyseme.cancellation import stop_if_cancelled
from polyseme.store.reading import StoredSet
from polyseme.store.sets import SetFolder
from polyseme.store.shards import Shard
from polyseme_embedder.alignment import Aligner, TextTargets
from polyseme_embedder.states import empty_shard, needs_every_token

# The whole set is read. For a part that is smaller by more than this, the model is quicker.
_MOST_TIMES_LARGER = 100


def borrow(
    folder: SetFolder, whole: SetFolder, shards: Sequence[Sequence[TextTargets]], aligner: Aligner
) -> None:
    """Publish each missing shard of whose targets ``whole`` has every vector.

    Both sets order their texts by length, so few shards are held unfinished at a time.
    """
    plan = folder.plan
    missing = sorted(set(range(len(shards))) - set(folder.intact_shards()))
    worthwhile = whole.plan.examples <= _MOST_TIMES_LARGER * plan.examples
    if not (missing and worthwhile and whole.info().complete) or needs_every_token(plan.settings):
        return
    if whole.damage():
        return
    stored = StoredSet(whole)
    texts = stored.texts()
    lenders = {(texts[target.text], target.spans): target.example for target in stored.targets()}
    wanted: dict[int | None, list[tuple[int, int]]] = {}
    for number in missing:
        for text in shards[number]:
            for example, spans in text.spans.items():
                wanted.setdefault(lenders.get((text.text, spans)), []).append((number, example))

    begun: dict[int, tuple[Shard, dict[int, int]]] = {}
    for examples, vectors in stored.blocks(plan.settings.layers):
        stop_if_cancelled()
        for place, lender in enumerate(examples.tolist()):
            for number, example in wanted.get(lender, ()):
                if number not in begun:
                    aligned = list(map(aligner.align, shards[number]))
                    shard = empty_shard(aligned, plan.settings, plan.model.width)
                    begun[number] = shard, {own: row for row, own in enumerate(shard.rows)}
                shard, unfilled = begun[number]
                row = unfilled.pop(example)
                for layer, own in zip(plan.settings.layers, vectors, strict=True):
                    shard.layers[layer][row] = own[place]
                if not unfilled:
                    folder.publish(number, begun.pop(number)[0])
