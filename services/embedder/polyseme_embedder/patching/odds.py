"""The log odds of two answers, from as little of the head as they need."""

from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor

from polyseme_embedder.patching.trials import Trial
from polyseme_embedder.prediction.head import Head
from polyseme_embedder.transfers import to_device


def log_odds(head: Head, states: Tensor, trials: Sequence[Trial]) -> Tensor:
    """Each trial's part of them. ``states`` has the final states where each in turn is read.

    Where both answers have a token, the softmax's sum cancels, and two logits are all it takes.
    """
    cancelling, others = list[tuple[int, ...]](), list[tuple[int, ...]]()
    first = 0
    for number, trial in enumerate(trials):
        net = Counter[int]()
        for (at, _), sign in trial.terms.items():
            net[at] += sign
        for (at, token), sign in trial.terms.items():
            (others if net[at] else cancelling).append((number, first + at, token, sign))
        first += len(trial.base.last)
    odds = torch.zeros(len(trials), device=states.device)
    if cancelling:
        numbers, rows, ids, signs = to_device(cancelling, states.device).unbind(1)
        odds.index_add_(0, numbers, signs * head.logits_of(states[rows], ids))
    if others:
        numbers, rows, ids, signs = to_device(others, states.device).unbind(1)
        odds.index_add_(0, numbers, signs * head.pick(states[rows], range(len(rows)), ids.tolist()))
    return odds
