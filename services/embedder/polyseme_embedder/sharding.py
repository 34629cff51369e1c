"""Divide a corpus into shards, in the same way on every machine so that writers can share them.

What suits a device is how many shards it takes at once. See ``Network.holds``.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from polyseme.activations import EmbedSettings
from polyseme_embedder.alignment import TextTargets
from polyseme_embedder.models import Model

# Weights times tokens. For BERT-base it is about 4,000 tokens, a few seconds of two cores.
_SHARD_WORK = 3.5e11
_SHARD_TOKENS = (512, 16384)
# While one shard is computed and the last is written, twice this is in memory.
_SHARD_BYTES = 32 * 2**20
# So many texts, and characters of each, show how many tokens a character makes.
_SAMPLE = 64, 2000


class Load(NamedTuple):
    """An estimate of a shard."""

    tokens: int
    #: A decoder stops at a text's last target.
    computed: int
    bytes: int


def divide(texts: Sequence[TextTargets], model: Model, settings: EmbedSettings) -> list[list[int]]:
    """Each shard's texts. They are sorted by length, so that its batches need little padding."""
    weights = 12 * model.info.depth * model.info.width**2
    most_tokens = min(max(_SHARD_WORK / weights, _SHARD_TOKENS[0]), _SHARD_TOKENS[1])
    most_vectors = _SHARD_BYTES / (4 * model.info.width)
    lengths = [model.tokenizer.count(text.text) + 2 for text in texts]

    shards: list[list[int]] = [[]]
    tokens = vectors = 0
    for number in sorted(range(len(texts)), key=lambda n: -lengths[n]):
        more = _vectors(texts[number], lengths[number], settings)
        if shards[-1] and (tokens + lengths[number] > most_tokens or vectors + more > most_vectors):
            shards.append([])
            tokens = vectors = 0
        shards[-1].append(number)
        tokens += lengths[number]
        vectors += more
    return shards


def weigh(
    shards: Mapping[int, Sequence[TextTargets]], model: Model, settings: EmbedSettings
) -> dict[int, Load]:
    """From their characters, since to tokenize them all would keep the model waiting."""
    every, (count, characters) = [text for own in shards.values() for text in own], _SAMPLE
    sample = [text.text[:characters] for text in every[:: math.ceil(len(every) / count) or 1]]
    rate = sum(map(model.tokenizer.count, sample)) / max(1, sum(map(len, sample)))
    frame, repeats = len(model.frame(settings)), model.info.repeats(settings)
    stops = model.info.kind == "decoder" and not (settings.token_sums or settings.token_layers)

    def load(texts: Sequence[TextTargets]) -> Load:
        tokens = computed = vectors = 0.0
        for text in texts:
            length = rate * len(text.text)
            ends = (span.end for spans in text.spans.values() for span in spans)
            before = frame + repeats * length
            tokens += before + length
            computed += before + (rate * max(ends, default=0) if stops else length)
            vectors += _vectors(text, round(length), settings)
        return Load(round(tokens), round(computed), round(4 * model.info.width * vectors))

    return {number: load(texts) for number, texts in shards.items()}


def _vectors(text: TextTargets, tokens: int, settings: EmbedSettings) -> int:
    # Two sums in float64 take the room of four vectors.
    per_layer = len(text.spans) + 4 * settings.token_sums
    return per_layer * len(settings.layers) + tokens * len(settings.token_layers)
