"""The sense analysis of one model under one split."""

from collections.abc import Mapping
from functools import partial

from polyseme.analyses import Findings
from polyseme.errors import InputError
from polyseme.models.devices import choose_device
from polyseme.progress import OnProgress
from polyseme.store import Store
from polyseme_analyzer.senses.fits import FitFolder
from polyseme_analyzer.senses.representation import Representation
from polyseme_analyzer.senses.requests import TASKS, SenseProbes
from polyseme_analyzer.senses.splits import divide
from polyseme_analyzer.senses.tables import Probed, SenseTables
from polyseme_analyzer.senses.targets import tabulate
from polyseme_analyzer.senses.tasks import Task
from polyseme_analyzer.senses.tuning import Procedure, choose


def measure(store: Store, request: SenseProbes, device: str, on_progress: OnProgress) -> Findings:
    selection = request.selection
    stored, examples = store.open_selection(selection)
    if missing := {0, *selection.layers} - set(stored.info.settings.layers):
        raise InputError(
            f"set {selection.activation_set} has no layer {min(missing)}. "
            "Sense probes need the selected layers, and layer 0 for the static vectors"
        )
    targets = tabulate(examples)
    split = divide(targets, stored.kept, request)
    targets = targets.iloc[stored.kept]
    procedures = [
        Procedure(Task(name, targets), split, request, on_progress)
        for name in TASKS
        if name in (request.tasks or TASKS)
    ]
    fits, tables = FitFolder(store.root), SenseTables(targets, examples, split, request)

    def probe(
        name: str, layer: int, shared: Mapping[str, Probed] | None = None
    ) -> dict[str, Probed]:
        """Every task on one representation, whose vectors are then let go."""
        vectors = Representation(
            (selection.activation_set, selection.corpus, layer),
            partial(stored.layer, layer),
            name == "whitened",
            split.train,
            fits,
            choose_device(device),
            request.plain_adam,
        )
        place, probed = f"{name}, layer {layer}, {request.split} split", {}
        for procedure in procedures:
            task = procedure.task.name
            trials = procedure.sweep(vectors, place)
            tuned = procedure.test(vectors, place, choose(trials))
            l2 = shared[task].tuned.l2 if shared else tuned.l2
            held = None
            if l2 == tuned.l2 or request.refit or not procedure.many_labels:
                held = procedure.test(vectors, place, trials[procedure.penalties.index(l2)])
            probed[task] = Probed(trials, tuned, held)
        return probed

    for layer in sorted(set(selection.layers)):
        # The contextual probe is in both gains, so its penalty is the one that is shared.
        contextual = probe("contextual", layer)
        found = {
            "static": probe("static", 0, contextual),
            "contextual": contextual,
            "whitened": probe("whitened", layer, contextual),
        }
        for procedure in procedures:
            task = procedure.task
            tables.add(layer, task, {name: probed[task.name] for name, probed in found.items()})
    return tables.findings()
