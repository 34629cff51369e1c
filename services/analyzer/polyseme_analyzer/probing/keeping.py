"""A request's findings in the store. Those that are there need no fit, and so no torch."""

import json
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np

from polyseme.activations import Selection
from polyseme.analyses import Context, Findings
from polyseme.corpus import digest
from polyseme.files.arrow import from_arrow, to_arrow
from polyseme.fingerprint import software
from polyseme.progress import OnProgress
from polyseme.store import Store
from polyseme_analyzer.probing.journal import Journal, Keep, read_archive, write_archive
from polyseme_analyzer.probing.requests import ProbeRequest

_LIBRARIES = ("torch", "numpy", "scipy", "scikit-learn", "concept-erasure", "pandas", "rapidfuzz")
_TABLE = "tables/"


def answer(
    analysis: str, request: ProbeRequest, context: Context, on_progress: OnProgress
) -> Findings:
    """``analysis`` names a module with ``measure`` and ``save``, which is imported if need be."""
    store, device = context.store, context.device
    path = store.root / "fits" / f"{_name(analysis, request, context)}.npz"
    if (found := read_findings(path)) is None:
        measure = import_module(analysis).measure
        found = _measured(path, partial(measure, store, request, device, on_progress))
    if request.save:
        import_module(analysis).save(store, request, device, found)
    return found


def _measured(path: Path, measure: Callable[[Keep], Findings]) -> Findings:
    journal = Journal(path.with_suffix(""))
    try:
        found = measure(journal.keep)
    except BaseException:
        journal.write()
        raise
    tables = {_TABLE + n: np.frombuffer(to_arrow(t), np.uint8) for n, t in found.tables.items()}
    if write_archive(path, {"warnings": json.dumps(found.warnings), **tables}):
        journal.remove()
    return found


def read_findings(path: Path) -> Findings | None:
    if not (arrays := read_archive(path)):
        return None
    warnings = json.loads(arrays.pop("warnings").item())
    tables = {name.removeprefix(_TABLE): from_arrow(own.tobytes()) for name, own in arrays.items()}
    return Findings(tables, warnings)


def _name(analysis: str, request: ProbeRequest, context: Context) -> str:
    """Of all that decides them. A corpus's name is the hash of its texts and labels."""
    selections = filter(None, (request.selection, request.test))
    return digest(
        [
            analysis,
            asdict(replace(request, save=False)),
            [_vectors(context.store, selection) for selection in selections],
            context.device,
            software("polyseme", "polyseme_analyzer", libraries=_LIBRARIES),
        ]
    )[:32]


def _vectors(store: Store, selection: Selection) -> list[str]:
    """A set that was made again has its old name, but may be rounded in another way."""
    stored, _ = store.open_selection(selection)
    shards = store.set_folder(selection.activation_set).whole()
    return [stored.info.model.name, *(shard.sha256_prefix for shard in shards)]
