"""What the analyzer is asked, to probe word senses."""

import math
from dataclasses import dataclass
from typing import Annotated

from polyseme.activations import Selection
from polyseme.errors import InputError
from polyseme.settings import Setting

TASKS = ("synset", "supersense", "hypernym")
SPLITS = ("random", "stratified", "document")
REPRESENTATIONS = ("static", "contextual", "whitened")
#: Each gain is the first representation's score minus the second's.
GAINS: dict[str, tuple[str, ...]] = {
    "contextualization": ("contextual", "static"),
    "normalization": ("whitened", "contextual"),
}


@dataclass(frozen=True)
class SenseProbes:
    """Probes on the selected layers, and on layer 0, which the set must hold too.

    The corpus has the labels that ``read_semcor`` gives with a WordNet.
    """

    selection: Annotated[Selection, Setting("the contextual vectors and their labels")]
    tasks: Annotated[
        tuple[str, ...], Setting("of synset, supersense, hypernym; empty for all")
    ] = ()
    split: Annotated[str, Setting("random, stratified or document")] = "random"
    l2: Annotated[
        tuple[float, ...],
        Setting("L2 penalties to choose from; empty for powers of ten that suit the rows"),
    ] = ()
    passes: Annotated[
        int, Setting("of Adam over the rows; 0 lets the task and their number decide")
    ] = 0
    tuning_rows: Annotated[
        int, Setting("the most rows on which a synset or hypernym probe chooses its penalty")
    ] = 10_000
    resamples: Annotated[int, Setting("how many shuffles give a correlation's p-value")] = 2000
    seed: Annotated[int, Setting("for all that is random")] = 0
    refit: Annotated[
        bool,
        Setting("fit a synset or hypernym probe again if its own penalty is not the shared one"),
    ] = True
    plain_adam: Annotated[
        float, Setting("the learning rate of plain Adam; 0 for the solver that aims at the optimum")
    ] = 0.0

    def __post_init__(self) -> None:
        for kind, given, known in (("task", self.tasks, TASKS), ("split", [self.split], SPLITS)):
            for name in given:
                if name not in known:
                    raise InputError(f"there is no {kind} {name!r}; there are {', '.join(known)}")
        for penalty in self.l2:
            if not 0 < penalty < math.inf:
                raise InputError(f"an L2 penalty must be a number above 0, not {penalty}")
        if not 0 <= self.plain_adam < math.inf:
            raise InputError(f"a learning rate must be a number above 0, not {self.plain_adam}")
        if self.tuning_rows < 10:
            raise InputError(f"tuning needs at least 10 rows, not {self.tuning_rows}")
        if self.resamples < 1 or min(self.passes, self.seed) < 0:
            raise InputError("resamples must be at least 1, and passes and the seed at least 0")
