"""Attention in a tree of tokens, where each row sees the rows on the path that leads to it."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from polyseme_embedder.backends.staged import Rows
from polyseme_embedder.transfers import to_device

# The fewest queries in one call, which takes up to three times as many. Each is multiplied with the
# others' keys too, and in vain, but small calls would starve a GPU.
_QUERIES_ON_CPU, _QUERIES = 16, 512


class _Call(NamedTuple):
    queries: slice
    #: The rows that any of the queries sees.
    keys: Tensor
    #: (queries, keys), to add to the scores.
    mask: Tensor


def places(paths: Sequence[Rows]) -> tuple[Rows, Rows]:
    """For each row, a path that it lies on, and its position there."""
    owners, positions = np.zeros((2, max(path.max(initial=-1) for path in paths) + 1), np.int64)
    for number, path in enumerate(paths):
        owners[path], positions[path] = number, np.arange(len(path))
    return owners, positions


def _together(positions: Rows, least: int) -> Iterator[slice]:
    """The queries of each call. It ends with a text if it can, so as to need no other's keys."""
    ends, first = [*np.flatnonzero(np.diff(positions) <= 0) + 1, len(positions)], 0
    while first < len(positions):
        left = ends[bisect_left(ends, first + least, hi=len(ends) - 1)] - first
        # Far into a text there are many keys to gather, so more queries share them.
        calls = math.ceil(left / max(3 * least, positions[first] // 4))
        stop = first + math.ceil(left / calls)
        yield slice(first, stop)
        first = stop


class CausalAttention:
    """Planned once for the rows that ask, which ascend, and used at every layer."""

    def __init__(
        self, paths: Sequence[Rows], asking: Rows, device: torch.device, dtype: torch.dtype
    ) -> None:
        (owners, positions), joined = places(paths), np.concatenate(paths)
        starts = np.cumsum([0, *map(len, paths)])
        least = _QUERIES_ON_CPU if device.type == "cpu" else _QUERIES
        self._calls = list[_Call]()
        for queries in _together(positions[asking], least):
            owner, position = owners[asking[queries]], positions[asking[queries]]
            furthest = dict(zip(owner.tolist(), position.tolist(), strict=True))
            keys = np.unique(np.concatenate([paths[n][: at + 1] for n, at in furthest.items()]))
            # What each query's path has at each key's position. Past the query, it is the query.
            there = joined[starts[owner, None] + np.minimum(positions[keys], position[:, None])]
            mask = to_device(np.where(there == keys, np.float32(0), np.float32("-inf")), device)
            self._calls.append(_Call(queries, to_device(keys, device), mask.to(dtype)))

    def __call__(self, queries: Tensor, keys: Tensor, values: Tensor, scale: float) -> Tensor:
        """Each is (rows, heads, size). Several heads of queries may share one of keys."""
        mixed = queries.new_empty(queries.shape)
        # The sharing heads stand where the kernels expect a batch: not every one can group them.
        target, source = (
            rows.unflatten(1, (keys.shape[1], -1)).permute(2, 1, 0, 3) for rows in (mixed, queries)
        )
        for own, seen, mask in self._calls:
            key, value = (
                rows.index_select(0, seen).transpose(0, 1).expand(len(source), -1, -1, -1)
                for rows in (keys, values)
            )
            target[:, :, own] = scaled_dot_product_attention(
                source[:, :, own], key, value, mask, scale=scale
            )
        return mixed.flatten(1)
