"""Divide a corpus into shards, in the same way on every machine so that writers can share them."""

from collections.abc import Sequence

from polyseme.activations import EmbedSettings
from polyseme_embedder.alignment import TextTargets
from polyseme_embedder.models import Model

# Weights times tokens. For BERT-base it is about 4,000 tokens, a few seconds of two cores.
_SHARD_WORK = 3.5e11
_SHARD_TOKENS = (512, 16384)
# While one shard is computed and the last is written, twice this is in memory.
_SHARD_BYTES = 32 * 2**20


def divide(texts: Sequence[TextTargets], model: Model, settings: EmbedSettings) -> list[list[int]]:
    """Each shard's texts. They are sorted by length, so that its batches need little padding."""
    weights = 12 * model.info.depth * model.info.width**2
    most_tokens = min(max(_SHARD_WORK / weights, _SHARD_TOKENS[0]), _SHARD_TOKENS[1])
    most_vectors = _SHARD_BYTES / (4 * model.info.width)
    lengths = [model.tokenizer.count(text.text) + 2 for text in texts]

    shards: list[list[int]] = [[]]
    tokens = vectors = 0
    for number in sorted(range(len(texts)), key=lambda n: -lengths[n]):
        # Two sums in float64 take the room of four vectors.
        per_layer = len(texts[number].spans) + 4 * settings.token_sums
        more = per_layer * len(settings.layers) + lengths[number] * len(settings.token_layers)
        if shards[-1] and (tokens + lengths[number] > most_tokens or vectors + more > most_vectors):
            shards.append([])
            tokens = vectors = 0
        shards[-1].append(number)
        tokens += lengths[number]
        vectors += more
    return shards
