"""From the probability of a word's tokens to that of the word.

After Pimentel and Meister, "How to Compute the Probability of a Word". The space that ends a word
is part of the next token. So the sum over a word's tokens pays for the end of the word before, and
not for its own. Their words end at white space. Here one may also end at punctuation.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from polyseme_embedder.prediction.targets import Text
from polyseme_embedder.prediction.vocabulary import read_vocabulary
from polyseme_embedder.tokenizing import SpanTokenizer

if TYPE_CHECKING:
    from torch import Tensor

#: What the next token is known to be: spaced, unspaced as a text's first is, or no word's rest.
SPACE, START, ENDING = range(3)
# Probabilities at a time, so that there is no second copy of a whole chunk.
_VALUES = 2**19


class Boundaries:
    def __init__(self, tokenizer: SpanTokenizer) -> None:
        self._vocabulary = own = read_vocabulary(tokenizer)
        kinds = [own.spaced | own.special, ~own.spaced, own.ending]
        self._members = np.stack(kinds).astype(np.float32)

    def masses(self, found: Tensor) -> Tensor:
        """From (places, vocabulary) log-probabilities, that of each kind of boundary."""
        import torch

        from polyseme_embedder.transfers import to_device

        # A head may have rows that are no token's, and a tokenizer tokens that it never gives.
        shared = min(self._members.shape[1], found.shape[1])
        members = to_device(self._members[:, :shared], found.device).T
        parts = found[:, :shared].split(max(1, _VALUES // shared))
        return torch.cat([own.exp() @ members for own in parts]).clamp_min(1e-38).log()

    def correction(
        self,
        text: Text,
        positions: Sequence[int],
        places: Mapping[int, int],
        masses: Mapping[int, Sequence[float]],
    ) -> float:
        """Each run of tokens gains the boundary after it, and loses the one before."""

        def boundary(position: int) -> float:
            kind = self._kind(text, position)
            return 0 if kind is None else masses[places[position]][kind]

        own = set(positions)
        ends = sum(boundary(at + 1) for at in positions if at + 1 not in own)
        return ends - sum(boundary(at) for at in positions if at - 1 not in own)

    def _kind(self, text: Text, position: int) -> int | None:
        """Of the boundary before this token. None within a word, or after an opening bracket."""
        ids, own = text.encoded.ids, self._vocabulary
        if position == len(ids) or own.spaced[ids[position]]:
            return SPACE
        if position == 0:
            return START
        start = text.encoded.tokens[position].start
        return ENDING if own.ending[ids[position]] and text.text[start - 1].isalnum() else None
