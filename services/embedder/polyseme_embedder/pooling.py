"""From the hidden states of some texts to the shard that keeps their targets' vectors."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from polyseme.activations import EmbedSettings
from polyseme.store.shards import Shard, Target
from polyseme_embedder.alignment import AlignedText
from polyseme_embedder.models import Model
from polyseme_embedder.tokenizing import Frame
from polyseme_embedder.windows import Pass, Window

if TYPE_CHECKING:
    from polyseme_embedder.network import Network

_POOLED = {"mean": slice(None), "first": slice(1), "last": slice(-1, None)}


class _Slots(NamedTuple):
    """Where the results of one pass go."""

    shard: Shard
    rows: list[int]
    text: int
    tokens: list[int]


def compute_shards(
    groups: Sequence[Sequence[AlignedText]],
    network: Network,
    model: Model,
    settings: EmbedSettings,
    on_batch: Callable[[], None] = lambda: None,
) -> list[Shard]:
    """A shard for each group of texts. The groups share their batches."""
    shards = [_empty_shard(texts, settings, model.info.width) for texts in groups]
    frame = model.tokenizer.frame if settings.special_tokens else Frame()
    planned = [
        one
        for texts, shard in zip(groups, shards, strict=True)
        for one in _plan(texts, shard, frame, settings)
    ]
    for pooled in network.run([one for one, _ in planned], settings, on_batch):
        target = token = 0
        for place, number in enumerate(pooled.numbers):
            shard, rows, text, tokens = planned[number][1]
            for layer, vectors in zip(settings.layers, pooled.targets, strict=True):
                shard.layers[layer][rows] = vectors[target : target + len(rows)]
            for sums, found in zip(shard.token_sums.values(), pooled.sums, strict=False):
                sums[text] += found[place]
            for layer, vectors in zip(settings.token_layers, pooled.tokens, strict=True):
                shard.token_layers[layer][tokens] = vectors[token : token + len(tokens)]
            target, token = target + len(rows), token + len(tokens)
    return shards


def _plan(
    texts: Sequence[AlignedText], shard: Shard, frame: Frame, settings: EmbedSettings
) -> Iterator[tuple[Pass, _Slots]]:
    row_of, first_token = {example: row for row, example in enumerate(shard.rows)}, 0
    for number, text in enumerate(texts):
        examples: dict[Window | None, list[int]] = {}
        for example, placed in text.placed.items():
            examples.setdefault(placed.window, []).append(example)
        for window in text.windows:
            shift, own = len(frame.before) - window.start, examples.get(window, [])
            covered = text.coverage.get(window, [])
            targets = (text.placed[example].positions[_POOLED[settings.pooling]] for example in own)
            wanted = Pass(
                frame.around(text.encoded.ids[slice(*window)]),
                [[position + shift for position in target] for target in targets],
                [position + shift for position in covered],
            )
            rows, tokens = [row_of[e] for e in own], [first_token + p for p in covered]
            yield wanted, _Slots(shard, rows, number, tokens)
        first_token += len(text.encoded.ids)


def _empty_shard(texts: Sequence[AlignedText], settings: EmbedSettings, width: int) -> Shard:
    targets = sorted(
        Target(example, text.targets.number, text.targets.spans[example], placed.alignment)
        for text in texts
        for example, placed in text.placed.items()
    )
    rows = sum(not target.alignment.reason for target in targets)
    # NaN until filled, so that a row which was passed over could never be stored.
    vectors = np.full((len(settings.layers), rows, width), np.nan, np.float32)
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
            n: np.full((len(spans), width), np.nan, np.float32) for n in settings.token_layers
        }
    return shard
