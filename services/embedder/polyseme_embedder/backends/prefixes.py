"""A causal model's inputs as a tree, in which those that begin alike share their first rows."""

from collections.abc import Sequence

import numpy as np

from polyseme_embedder.backends.encoder import Input
from polyseme_embedder.backends.staged import Rows


def shared_prefixes(inputs: Sequence[Input], lengths: Sequence[int]) -> dict[int, int]:
    """The inputs in dictionary order, and how many tokens each shares with the one before.

    No earlier one shares more. Only the first ``lengths`` tokens of each count.
    """
    cut = [list(one[:length]) for one, length in zip(inputs, lengths, strict=True)]
    shared, before = {}, list[tuple[int, int]]()
    for number in sorted(range(len(cut)), key=cut.__getitem__):
        pairs = enumerate(zip(before, cut[number], strict=False))
        shared[number] = next((at for at, (one, other) in pairs if one != other), len(before))
        before = cut[number]
    return shared


def grow_tree(inputs: Sequence[Input], lengths: Sequence[int]) -> tuple[list[int], list[Rows]]:
    """Each row's token, and each input's rows. A row comes after all that it can see."""
    ids, paths, path = list[int](), dict[int, Rows](), np.arange(0)
    for number, shared in shared_prefixes(inputs, lengths).items():
        own = [id_ for id_, _ in inputs[number][shared : lengths[number]]]
        paths[number] = path = np.append(path[:shared], np.arange(len(own)) + len(ids))
        ids += own
    return ids, [paths[number] for number in range(len(inputs))]
