"""Learn how much each kind of evidence counts, and a map from targets to descriptions."""

import math
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from polyseme.activations import Vectors
from polyseme.progress import OnProgress, Progress
from polyseme_analyzer.tagging.choices import Choices, Numbers

_BATCH_ROWS = 256
_PASSES = 3
_FEWEST_STEPS = 200
_RATE, _MAP_RATE = 0.05, 0.03
_DROPOUT = 0.3
# On the summed loss, so that a small corpus leans less on the map's many weights.
_PENALTY = 0.03


class Cases(NamedTuple):
    """Ambiguous targets whose sense is known."""

    #: A row for each target.
    vectors: Vectors
    choices: Choices
    #: A row for each pair.
    features: Vectors
    descriptions: Numbers
    right: np.ndarray


class Weights(NamedTuple):
    """A pair scores ``features @ of_features + target @ mapping @ description``."""

    of_features: Vectors
    mapping: Vectors


def weigh(cases: Cases, descriptions: Vectors, seed: int, on_progress: OnProgress) -> Weights:
    """Adam on the cross-entropy of each target's candidates, at a rate that falls to zero."""
    rng, count = np.random.default_rng(seed), len(cases.vectors)
    # A feature counts only as far as it varies among one target's candidates.
    starts, sizes = cases.choices.starts, np.bincount(cases.choices.target)
    means = np.add.reduceat(cases.features, starts) / sizes[:, None].astype(np.float32)
    centred = cases.features - means[cases.choices.target]
    spread = centred.std(axis=0) + np.float32(1e-3)
    features = centred / spread

    own = torch.zeros(len(spread), requires_grad=True)
    mapping = torch.zeros(cases.vectors.shape[1], descriptions.shape[1], requires_grad=True)
    optimiser = torch.optim.Adam([own], lr=_RATE, fused=True)
    optimiser.add_param_group(
        {"params": [mapping], "lr": _MAP_RATE, "weight_decay": _PENALTY / count}
    )
    a_pass = math.ceil(count / _BATCH_ROWS)
    passes = max(_PASSES, math.ceil(_FEWEST_STEPS / a_pass))
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, passes * a_pass)
    batches = (
        rows for _ in range(passes) for rows in np.array_split(rng.permutation(count), a_pass)
    )
    for step, rows in enumerate(batches, 1):
        target, pairs, _ = Choices.of_runs(starts[rows], sizes[rows])
        kept = rng.random(cases.vectors[rows].shape, dtype=np.float32) > _DROPOUT
        queries = torch.from_numpy(cases.vectors[rows] * kept / (1 - _DROPOUT)) @ mapping
        described = torch.from_numpy(descriptions[cases.descriptions[pairs]])
        targets = torch.from_numpy(target)
        scores = (queries.index_select(0, targets) * described).sum(dim=1)
        scores = scores + torch.from_numpy(features[pairs]) @ own
        optimiser.zero_grad()
        loss = _loss(scores, targets, torch.from_numpy(cases.right[pairs]))
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
        on_progress(Progress("Fitting the tagger", step, passes * a_pass, "steps"))
    return Weights(own.detach().numpy() / spread, mapping.detach().numpy())


def _loss(scores: Tensor, targets: Tensor, right: Tensor) -> Tensor:
    truths = scores[right]
    # Capped, so that a hopeless case cannot overflow.
    odds = (scores - truths[targets]).clamp(max=50).exp()
    return torch.zeros_like(truths).index_add(0, targets, odds).log().mean()
