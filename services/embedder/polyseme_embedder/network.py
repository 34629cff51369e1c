"""A model in memory, through which passes of any kind go in batches."""

import logging
import threading
from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from polyseme.errors import ModelError
from polyseme.models.devices import turn_on
from polyseme.models.memory import OutOfMemoryError, host_room, is_exhaustion
from polyseme_embedder.backends.encoder import Encoder
from polyseme_embedder.backends.streaming import Streaming
from polyseme_embedder.models import Model, text_config
from polyseme_embedder.passes import Arrays, Kind, Own, Pass
from polyseme_embedder.sharding import Load
from polyseme_embedder.transfers import start_return

log = logging.getLogger(__name__)

# The devices whose results need no copy to the host.
_AT_ONCE = ("cpu",)
# A GPU waits at the end of a block, for the copy of its last batch.
_GPU_BATCHES = 4
# The most that a block's vectors may take, after a CPU and after a GPU.
_BLOCK_BYTES = 384 * 2**20, 2 * 2**30
# A shard's tokens are an estimate, and a block that overflows its batch needs another.
_FILLED = 0.9


class Network:
    """Safe to call from several threads, whose batches take turns."""

    def __init__(self, model: Model, encoder: Encoder, batch_tokens: int) -> None:
        self._model, self._encoder, self._batch_tokens = model, encoder, batch_tokens
        self._lock = threading.Lock()
        gpu = encoder.device.type != "cpu"
        self._batches, self._block_bytes = 1, min(_BLOCK_BYTES[gpu], host_room() // 8)
        if isinstance(encoder, Streaming):
            self._block_bytes = encoder.block_bytes
        elif gpu:
            self._batches = _GPU_BATCHES
        elif model.info.kind != "decoder":
            # It computes every token, so one shard keeps a CPU busy.
            self._batches = 0

    def holds(self, shards: Sequence[Load]) -> bool:
        """Whether these are to be computed together, as one block."""
        tokens, size = sum(own.tokens for own in shards), sum(own.bytes for own in shards)
        return tokens < _FILLED * self._batches * self._batch_tokens and size <= self._block_bytes

    def run(self, kind: Kind[Own], on_batch: Callable[[], None] = lambda: None) -> None:
        """Results are kept in the order of delivery, perhaps on another thread.

        A CPU hands each over at once. A GPU's batch is handed over when the next has been
        started, which also keeps back the results of one that runs out of memory half way.
        """
        self._check_vocabulary(kind.passes)
        left = sorted(kind.passes, key=lambda one: self._encoder.rank(one.tokens))
        returning, kept = list[Callable[[], None]](), threading.Event()

        def deliver(tensors: Sequence[Tensor], keep: Callable[[Arrays], None]) -> None:
            finish = start_return(tensors)
            returning.append(lambda: keep(finish()))
            if self._encoder.device.type in _AT_ONCE:
                kept.set()
                returning.pop()()

        while left:
            on_batch()
            lengths = [len(one.tokens) for one in left]
            count, earlier = self._encoder.batch(lengths, self._batch_tokens), len(returning)
            kept.clear()
            try:
                with self._lock, turn_on(self._encoder.device), torch.inference_mode():
                    kind.compute(left[:count], self._encoder, deliver)
            except (MemoryError, RuntimeError) as error:
                if not is_exhaustion(error):
                    raise
                if kept.is_set():
                    raise OutOfMemoryError(
                        f"{self._model.info.name} ran out of memory. Free some, or use a smaller "
                        "--window or fewer --layers, and run the same command again"
                    ) from error
                del returning[earlier:]
                self._shrink(lengths[:count])
                continue
            del left[:count]
            for _ in range(earlier if left else len(returning)):
                returning.pop(0)()

    def _shrink(self, lengths: Sequence[int]) -> None:
        """After a batch of these lengths has run out of memory."""
        name = self._model.info.name
        if len(lengths) == 1:
            raise OutOfMemoryError(
                f"{name} runs out of memory on a single text of {lengths[0]} tokens. Use a "
                "smaller --window, a reduced --precision, or --device cpu"
            ) from None
        self._batch_tokens = sum(lengths) // 2
        log.warning(
            "%s ran out of memory, so its batches now hold %d tokens", name, self._batch_tokens
        )

    def _check_vocabulary(self, passes: Sequence[Pass]) -> None:
        highest = max((max(one.tokens)[0] for one in passes), default=0)
        if highest >= (known := text_config(self._model.config).vocab_size):
            raise ModelError(
                f"the tokenizer of {self._model.info.name} gave token {highest}, and its weights "
                f"know only {known}: they do not belong together"
            )
