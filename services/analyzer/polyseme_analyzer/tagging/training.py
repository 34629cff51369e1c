"""From tagged vectors to one vector and one bias for each sense."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar

from polyseme.activations import Vectors
from polyseme.progress import OnProgress, Progress
from polyseme_analyzer.tagging.choices import Choices, Numbers
from polyseme_analyzer.tagging.evidence import Centroids, Uses
from polyseme_analyzer.tagging.inventory import Inventory
from polyseme_analyzer.tagging.weighing import Cases, Weights, weigh

_FOLDS = 10
_TEMPERATURES = (0.25, 4.0)
# Added to a count of uses before its logarithm is taken.
_UNSEEN = 0.5


class SenseVectors(NamedTuple):
    """A target's score for a sense is its product with the sense's vector, plus the bias."""

    vectors: Vectors
    biases: Vectors

    def scores(self, targets: Vectors, choices: Choices) -> Vectors:
        return choices.dots(targets, self.vectors) + self.biases[choices.sense]


@dataclass(frozen=True)
class Training:
    inventory: Inventory
    uses: Uses
    descriptions: Vectors
    #: Each row's number in the inventory, or -1.
    senses: Numbers
    #: Rows of one group are held out together, as the tagger's future targets will be.
    groups: Numbers
    #: Whether WordNet's tag counts and order of senses may be used: never to score on SemCor.
    for_other_text: bool
    seed: int
    on_progress: OnProgress

    def fit(self, development: Numbers, validation: Numbers) -> SenseVectors:
        """Validation rows set the temperature, and then join the evidence."""
        weights = weigh(self._cases(development), self.descriptions, self.seed, self.on_progress)
        asked = validation[self.senses[validation] >= 0]
        choices = self.inventory.choices(self.senses[asked])
        trial = self._combined(weights, development, self._log_tags(validation))
        scores = trial.scores(self.uses.vectors[asked], choices)
        del trial
        heat = temperature(scores, choices, choices.sense == self.senses[asked][choices.target])
        cooled = Weights(weights.of_features / heat, weights.mapping / heat)
        return self._combined(cooled, np.union1d(development, validation), self._log_tags(None))

    def _cases(self, rows: Numbers) -> Cases:
        """Each fold is described by the others, or every sense would seem to have been seen."""
        groups = np.unique(self.groups[rows], return_inverse=True)[1]
        folds = np.random.default_rng(self.seed).permutation(groups.max() + 1)[groups] % _FOLDS
        ambiguous = self.senses[rows] >= 0
        asked, asked_folds = rows[ambiguous], folds[ambiguous]
        choices = self.inventory.choices(self.senses[asked])
        order, parts = [], []
        for done, fold in enumerate(np.unique(asked_folds), 1):
            order.append(pairs := np.flatnonzero(asked_folds[choices.target] == fold))
            senses, place = np.unique(choices.sense[pairs], return_inverse=True)
            local = Choices(asked[choices.target[pairs]], place, choices.starts)
            columns = []
            for kind in self.uses.centroids(rows[folds != fold], senses):
                cosines, gates = local.dots(self.uses.vectors, kind.directions), _gates(kind)[place]
                columns += [cosines[:, None] * gates, gates]
            parts.append(
                np.column_stack([*columns, self._log_tags(rows[folds == fold])[senses][place]])
            )
            self.on_progress(Progress("Gathering evidence", done, _FOLDS, "folds"))
        features = np.concatenate(parts)[np.argsort(np.concatenate(order))]
        glosses = self.inventory.senses["gloss"].to_numpy()[choices.sense]
        right = choices.sense == self.senses[asked][choices.target]
        return Cases(self.uses.vectors[asked], choices, features, glosses, right)

    def _combined(self, weights: Weights, rows: Numbers, log_tags: Vectors) -> SenseVectors:
        """Every feature is linear in the target's vector, so all evidence folds into one."""
        vectors = (self.descriptions @ weights.mapping.T)[self.inventory.senses["gloss"].to_numpy()]
        biases = weights.of_features[-1] * log_tags
        kinds = self.uses.centroids(rows, np.arange(len(self.inventory)))
        by_kind = weights.of_features[:-1].reshape(-1, 2, 3)
        for kind, (of_cosines, of_gates) in zip(kinds, by_kind, strict=True):
            gates = _gates(kind)
            vectors += kind.directions * (gates @ of_cosines)[:, None]
            biases += gates @ of_gates
        return SenseVectors(vectors, biases)

    def _log_tags(self, held_out: Numbers | None) -> Vectors:
        """WordNet's counts hold SemCor's own rows, so those that are held out are taken off.

        The order of the senses cannot be so mended. It enters only the finished tagger, where it
        stands in for the count of a sense that was never tagged.
        """
        senses = self.inventory.senses
        if not self.for_other_text:
            return np.zeros(len(senses), dtype=np.float32)
        if held_out is None:
            counts = senses["tags"] + 1 / senses["rank"]
        else:
            own = np.bincount(self.senses[held_out] + 1, minlength=len(senses) + 1)[1:]
            counts = (senses["tags"] - own).clip(lower=0) + _UNSEEN
        return np.asarray(np.log(counts), dtype=np.float32)


def _gates(kind: Centroids) -> Vectors:
    """Three measures of how much a centroid rests on. All are 0 for nothing."""
    counts = kind.counts
    return np.column_stack([np.sign(counts), counts / (counts + 3), np.log1p(counts)])


def temperature(scores: Vectors, choices: Choices, right: NDArray[np.bool_]) -> float:
    """By which to divide scores, so that the right senses are as likely as they can be."""

    def loss(heat: float) -> float:
        return float(-choices.log_softmax(scores / heat)[right].mean())

    return float(minimize_scalar(loss, bounds=_TEMPERATURES, method="bounded").x)
