"""The kind of pass that reads hidden states, and keeps the targets' vectors in shards."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from polyseme.activations import EmbedSettings
from polyseme.store.sets import SetFolder
from polyseme.store.shards import Shard, Target
from polyseme_embedder.alignment import AlignedText
from polyseme_embedder.passes import Arrays, Deliver

if TYPE_CHECKING:
    from torch import Tensor

    from polyseme_embedder.backends.encoder import Encoder, Input

_POOLED = {"mean": slice(None), "first": slice(1), "last": slice(-1, None)}
#: So many of a block's shards follow the model's layers. Any others are written after it.
_WRITERS = 12


class _Pass(NamedTuple):
    tokens: Input
    #: The positions of each target. They give one vector, their mean.
    targets: list[list[int]]
    #: The positions for token sums and token vectors.
    covered: list[int]
    #: Where in the shard the targets, the sums and the covered tokens go.
    shard: Shard
    rows: list[int]
    text: int
    token_rows: list[int]


class ReadStates:
    """Fills a shard for each group of texts. The groups share their batches."""

    def __init__(
        self, groups: Sequence[Sequence[AlignedText]], settings: EmbedSettings, width: int
    ) -> None:
        self._settings = settings
        self.shards = [empty_shard(texts, settings, width) for texts in groups]
        self.passes = [
            one
            for texts, shard in zip(groups, self.shards, strict=True)
            for one in _plan(texts, shard, _POOLED[settings.pooling])
        ]
        self._left = {layer: set(map(id, self.passes)) for layer in settings.kept_layers}
        #: Each is done when all passes have given that layer.
        self.whole = {layer: Future[None]() for layer in settings.kept_layers}
        # If every target was skipped, the model has nothing to do.
        for future in () if self.passes else self.whole.values():
            future.set_result(None)

    def compute(self, batch: Sequence[_Pass], encoder: Encoder, deliver: Deliver) -> None:
        from polyseme_embedder.pooling import Pooling

        targets, covered = [one.targets for one in batch], [one.covered for one in batch]
        pooling = Pooling(targets, covered, self._settings, encoder.device)

        def take(layer: int, states: Tensor) -> None:
            deliver(pooling.pool(layer, states), partial(self._keep, batch, layer))

        inputs = [one.tokens for one in batch]
        encoder.states(inputs, pooling.wanted, self._settings.kept_layers, take)

    def _keep(self, batch: Sequence[_Pass], layer: int, pooled: Arrays) -> None:
        (means, sums, tokens), target, token = pooled, 0, 0
        for place, (*_, shard, rows, text, token_rows) in enumerate(batch):
            if layer in shard.layers:
                shard.layers[layer][rows] = means[target : target + len(rows)]
            if layer in shard.token_sums:
                shard.token_sums[layer][text] += sums[place]
            if layer in shard.token_layers:
                shard.token_layers[layer][token_rows] = tokens[token : token + len(token_rows)]
            target, token = target + len(rows), token + len(token_rows)
        self._left[layer].difference_update(map(id, batch))
        if not self._left[layer]:
            self.whole[layer].set_result(None)


def needs_every_token(settings: EmbedSettings) -> bool:
    return settings.token_sums or bool(settings.token_layers)


@contextmanager
def storing_states(
    folder: SetFolder, block: Mapping[int, Sequence[AlignedText]]
) -> Iterator[tuple[ReadStates, Callable[[], None]]]:
    """See ``filling.Begin``. Each layer is written as soon as it is whole."""
    kind = ReadStates(list(block.values()), folder.plan.settings, folder.plan.model.width)

    def write(number: int, shard: Shard) -> None:
        folder.publish(number, shard, lambda layer: kind.whole[layer].result())

    def publish() -> None:
        with ThreadPoolExecutor(_WRITERS, "polyseme-write") as writers:
            list(writers.map(write, block, kind.shards))

    try:
        yield kind, publish
    finally:
        # Or the writer would wait for ever for a layer that an error has cut off.
        for future in kind.whole.values():
            future.cancel()


def _plan(texts: Sequence[AlignedText], shard: Shard, pooled: slice) -> Iterator[_Pass]:
    row_of, first_token = {example: row for row, example in enumerate(shard.rows)}, 0
    for number, text in enumerate(texts):
        for view in text.views():
            targets = [positions[pooled] for positions in view.targets.values()]
            rows = [row_of.pop(example) for example in view.targets]
            token_rows = [first_token + position for position in view.covered]
            covered = list(view.covered.values())
            yield _Pass(view.tokens, targets, covered, shard, rows, number, token_rows)
        first_token += len(text.encoded.ids)
    assert not row_of, "a row would be stored without having been computed"


def empty_shard(texts: Sequence[AlignedText], settings: EmbedSettings, width: int) -> Shard:
    targets = sorted(
        Target(example, text.targets.number, text.targets.spans[example], placed.alignment)
        for text in texts
        for example, placed in text.placed.items()
    )
    rows = sum(not target.alignment.reason for target in targets)
    # Untouched: the system is slow to find new pages, and the model would wait for all of them.
    vectors = np.empty((len(settings.layers), rows, width), np.float32)
    shard = Shard(
        texts={text.targets.number: text.targets.text for text in texts},
        targets=targets,
        layers=dict(zip(settings.layers, vectors, strict=True)),
        token_counts=np.array([len(text.encoded.ids) for text in texts], dtype=np.int64),
    )
    if settings.token_sums:
        shard.token_sums = {n: np.zeros((len(texts), 2, width)) for n in settings.layers}
    if settings.token_layers:
        spans = [(token.start, token.end) for text in texts for token in text.encoded.tokens]
        shard.token_spans = np.array(spans, dtype=np.int64).reshape(-1, 2)
        shard.token_layers = {
            n: np.empty((len(spans), width), np.float32) for n in settings.token_layers
        }
    return shard
