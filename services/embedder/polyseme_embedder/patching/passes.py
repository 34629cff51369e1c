"""The two kinds of pass: one patches every site at every layer, and one sums the sites' states."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from polyseme.cancellation import stop_if_cancelled
from polyseme.requests.patching import SITES
from polyseme_embedder.backends.encoder import Encoder, Input
from polyseme_embedder.backends.resuming import Patch
from polyseme_embedder.models import Model
from polyseme_embedder.passes import Arrays, Deliver
from polyseme_embedder.patching.changes import Changes, Site, aligned
from polyseme_embedder.patching.odds import log_odds
from polyseme_embedder.patching.tracing import trace
from polyseme_embedder.patching.trials import Run, Trial
from polyseme_embedder.prediction.head import Head


class _Pass(NamedTuple):
    trial: Trial
    #: Its pair's place among those of the kind, and that pair's own seed.
    pair: int
    seed: tuple[int, ...]

    @property
    def tokens(self) -> Input:
        return [token for run in self.trial[:3] for token in run.tokens]


class _Runs:
    """A batch's distinct inputs, traced. A text that serves several pairs is run once."""

    def __init__(self, runs: Sequence[Run], encoder: Encoder, model: Model) -> None:
        inputs = sorted({run.tokens for run in runs}, key=lambda own: (encoder.rank(own), own))
        self.numbers = {tokens: number for number, tokens in enumerate(inputs)}
        self.traced, self._depth = trace(encoder, model, inputs), model.info.depth

    def at(self, run: Run, layer: int, normed: bool) -> Tensor:
        """In float32, with a row for each position."""
        number = self.numbers[run.tokens]
        if normed and layer == self._depth:
            return self.traced.final(number).float()
        return self.traced.states(layer, number).float()


class _Change(NamedTuple):
    #: The pass's place in its batch, the site and the change.
    place: tuple[int, int, int]
    trial: Trial
    patch: Patch


class ReplaceStates:
    """Fills ``plain``, the log odds after base and source, and ``effects``, their changes."""

    def __init__(
        self,
        pairs: Sequence[tuple[list[Trial], tuple[int, ...]]],
        layers: Sequence[int],
        changes: Changes,
        model: Model,
        head: Head,
    ) -> None:
        """A pair is its trials and its seed."""
        self._layers, self._changes, self._model, self._head = layers, changes, model, head
        self.passes = [
            _Pass(trial, number, seed)
            for number, (trials, seed) in enumerate(pairs)
            for trial in trials
        ]
        self.plain = np.zeros((len(pairs), 2))
        self.effects = np.zeros((len(pairs), len(SITES), len(layers), len(changes.names)))

    def compute(self, batch: Sequence[_Pass], encoder: Encoder, deliver: Deliver) -> None:
        runs = _Runs([run for one in batch for run in one.trial[:3]], encoder, self._model)
        depth = self._model.info.depth
        texts = [(run, one.trial) for one in batch for run in one.trial[:2]]
        final = torch.cat([runs.at(run, depth, normed=True)[run.last] for run, _ in texts])
        plain = log_odds(self._head, final, [trial for _, trial in texts]).view(-1, 2)
        effects = plain.new_zeros(len(batch), *self.effects.shape[1:])
        # Fewer at once if the batch is small, as it is after the memory has run out.
        room = min(encoder.batch_tokens * 2, 16 * sum(len(one.tokens) for one in batch))
        for number, layer in enumerate(self._layers):
            for some in _within(room, self._changed(batch, runs, layer)):
                stop_if_cancelled()
                states = self._final(runs, layer, some)
                odds = log_odds(self._head, states, [change.trial for change in some])
                passes, sites, kinds = map(list, zip(*(c.place for c in some), strict=True))
                effects[passes, sites, number, kinds] = odds - plain[passes, 0]
        deliver([plain, effects], partial(self._keep, [one.pair for one in batch]))

    def _changed(self, batch: Sequence[_Pass], runs: _Runs, layer: int) -> Iterator[_Change]:
        """Only what can have an effect: a change of nothing, or of what is never read, has none."""
        for place, (trial, _, seed) in enumerate(batch):
            base, texts = trial.base, trial[:3]
            states = [runs.at(run, layer, self._changes.after_norm) for run in texts]
            for site, positions in enumerate(base.sites):
                if layer == self._model.info.depth and set(positions).isdisjoint(base.last):
                    continue
                own, *others = (s[run.sites[site]] for s, run in zip(states, texts, strict=True))
                made = self._changes.make(
                    Site(site, own, *aligned(own, *others), (*seed, site, layer))
                )
                for kind, moved in enumerate((made != own).any(2).tolist()):
                    if any(moved):
                        first = moved.index(True)
                        number, values = runs.numbers[base.tokens], made[kind, first:]
                        patch = Patch(number, positions[first:], values, base.last)
                        yield _Change((place, site, kind), trial, patch)

    def _final(self, runs: _Runs, layer: int, some: list[_Change]) -> Tensor:
        if not (self._changes.after_norm and layer == self._model.info.depth):
            return runs.traced.rerun(layer, [change.patch for change in some])
        found = []
        for _, trial, patch in some:
            states = runs.at(trial.base, layer, normed=True).clone()
            states[list(patch.positions)] = patch.values
            found.append(states[trial.base.last])
        return torch.cat(found)

    def _keep(self, pairs: list[int], found: Arrays) -> None:
        for total, own in zip((self.plain, self.effects), found, strict=True):
            np.add.at(total, pairs, own)


def _within(tokens: int, changes: Iterator[_Change]) -> Iterator[list[_Change]]:
    some, size = list[_Change](), 0
    for change in changes:
        some.append(change)
        if (size := size + len(change.trial.base.tokens)) >= tokens:
            yield some
            some, size = [], 0
    if some:
        yield some


class SumSites:
    """Fills ``sums`` with each site's mean over its tokens, added over bases and sources."""

    def __init__(self, trials: Sequence[Trial], layer: int, model: Model) -> None:
        self._layer, self._model = layer, model
        self.passes = [_Pass(trial, number, ()) for number, trial in enumerate(trials)]
        self.sums: NDArray[np.float64] = np.zeros((len(SITES), model.info.width))

    def compute(self, batch: Sequence[_Pass], encoder: Encoder, deliver: Deliver) -> None:
        texts = [run for one in batch for run in one.trial[:2]]
        runs = _Runs(texts, encoder, self._model)
        means = [
            torch.stack([states[positions].mean(0) for positions in run.sites])
            for run in texts
            for states in [runs.at(run, self._layer, normed=True)]
        ]
        deliver([torch.stack(means)], self._keep)

    def _keep(self, found: Arrays) -> None:
        self.sums += found[0].sum(axis=0, dtype=np.float64)
