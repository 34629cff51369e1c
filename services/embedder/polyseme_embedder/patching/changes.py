"""What is put in a site's place: the source's state, and each control."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from polyseme.requests.patching import Subspace


class Site(NamedTuple):
    """One site of one trial at one layer. Each tensor has a row for each of the base's tokens."""

    number: int
    base: Tensor
    #: Both are the base's own states at the tokens that are left alone.
    source: Tensor
    unrelated: Tensor
    #: For what is random. It is the same in every trial of a pair.
    seed: tuple[int, ...]


class Changes(NamedTuple):
    names: list[str]
    #: (names, tokens, width).
    make: Callable[[Site], Tensor]
    #: Whether the last layer is changed after the final norm.
    after_norm: bool = False


def aligned(base: Tensor, source: Tensor, unrelated: Tensor) -> tuple[Tensor, Tensor]:
    """Token by token if base and source have equally many, and otherwise only the last.

    The unrelated text replaces the same tokens, from the end, with its first repeated if need be.
    """
    count = len(base) if len(base) == len(source) else 1
    rows = [max(0, len(unrelated) - back) for back in range(count, 0, -1)]
    return torch.cat([base[:-count], source[-count:]]), torch.cat([base[:-count], unrelated[rows]])


def _whole(site: Site) -> Tensor:
    drawn = np.random.default_rng(site.seed).standard_normal(site.base.shape, np.float32)
    noise = _as_large(torch.from_numpy(drawn).to(site.base.device), site.source - site.base)
    return torch.stack([site.source, site.unrelated, site.base + noise])


WHOLE_STATES = Changes(["effect", "unrelated", "random"], _whole)


def within(subspace: Subspace, seed: int) -> Changes:
    """Every pair gets the same random subspaces, as it gets the same probe."""
    basis, means = map(torch.tensor, (subspace.basis, subspace.means))
    rng, draws = np.random.default_rng(seed), range(subspace.draws)
    drawn = [np.linalg.qr(rng.standard_normal(basis.T.shape, np.float32))[0].T for _ in draws]
    random = torch.from_numpy(np.stack(drawn))

    def beside_random(change: Tensor) -> Tensor:
        own = _projected(change, basis)
        return torch.cat([own[None], _as_large(_projected(change, random), own)])

    def make(site: Site) -> Tensor:
        nonlocal basis, means, random
        basis, means, random = (own.to(site.base) for own in (basis, means, random))
        unrelated = _projected(site.unrelated - site.base, basis)[None]
        patched = beside_random(site.source - site.base)
        removed = beside_random(means[site.number] - site.base)
        return torch.cat([site.source[None], site.base + torch.cat([unrelated, patched, removed])])

    patches = ["effect", *(f"random_{draw}" for draw in draws)]
    removals = ["removed", *(f"removed_{draw}" for draw in draws)]
    return Changes(["state", "unrelated", *patches, *removals], make, after_norm=True)


def _projected(rows: Tensor, basis: Tensor) -> Tensor:
    return rows @ basis.mT @ basis


def _as_large(rows: Tensor, like: Tensor) -> Tensor:
    """Each of the rows, at the length of that in ``like``."""
    length: Tensor = like.norm(dim=-1, keepdim=True)
    return torch.nn.functional.normalize(rows, dim=-1) * length
