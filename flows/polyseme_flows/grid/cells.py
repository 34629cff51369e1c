"""Check a grid's cells before any work, and tell which of them an earlier run finished."""

import logging
from collections.abc import Callable, Iterator
from contextlib import chdir, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, cast

from polyseme.corpus import digest
from polyseme.errors import DamagedError, InputError
from polyseme.files import file_digest
from polyseme.readers.saved import saved_path
from polyseme.store.documents import read_document, write_document
from polyseme.version import __version__
from polyseme_flows.destination import check_destination, check_writable_folder
from polyseme_flows.grid.study_file import Cell, read_study_file
from polyseme_flows.services import Endpoints, Services, services_at
from polyseme_flows.study import find_study, load_result

log = logging.getLogger(__name__)

RECORD = "cell.json"


@dataclass(frozen=True)
class Job:
    """A cell, with all that another process needs to run it."""

    cell: Cell
    endpoints: Endpoints
    #: The study file's folder, and the one for the cell's result.
    directory: Path
    folder: Path
    #: A hash of the settings, the files that they name, the models' weights and the version.
    inputs: str = ""
    #: ``kept`` was finished by an earlier run, and ``done`` by this one.
    state: Literal["ready", "kept", "done", "failed"] = "ready"
    error: str = ""

    def is_finished(self) -> bool:
        with suppress(DamagedError, InputError):
            record = read_document(self.folder / RECORD)
            if record.get("inputs") == self.inputs:
                # Another run may have saved here since. The first release did not note whose it is.
                signature = load_result(self.folder).signature
                return bool(record.get("signature", signature) == signature)
        return False

    def record_finished(self, signature: str) -> None:
        write_document(self.folder / RECORD, {"inputs": self.inputs, "signature": signature})


def error_of(run: Callable[[], object]) -> Exception | None:
    """Whatever ends one cell, a bug included, must not end the others."""
    try:
        run()
    except Exception as error:
        return error
    return None


class _Watched:
    """A service that notes the models it is asked about, which only the study can name."""

    def __init__(self, service: Any, seen: set[str]) -> None:
        self._service, self._seen = service, seen

    def __getattr__(self, method: str) -> Any:
        return getattr(self._service, method)

    def describe(self, model: str) -> Any:
        info = self._service.describe(model)
        self._seen.add(f"{model} {info.weights_digest} {getattr(info, 'tokenizer_digest', '')}")
        return info


def plan_grid(file: str, endpoints: Endpoints, out: Path) -> list[Job]:
    """Raises for a mistake in the file, or if no cell at all can run."""
    path = Path(file).expanduser()
    cells, directory = read_study_file(path), path.absolute().parent
    check_writable_folder(out)
    if endpoints.store:
        endpoints = replace(endpoints, store=str(Path(endpoints.store).expanduser().absolute()))
    services = services_at(endpoints)
    with chdir(directory):
        jobs = [
            _check(Job(cell, endpoints, directory, out / cell.name), services) for cell in cells
        ]
    faults = [f"{job.cell.place}: {job.cell.name}: {job.error}" for job in jobs if job.error]
    if len(faults) == len(jobs):
        raise InputError(faults[0])
    for fault in faults:
        log.warning("%s", fault)
    return jobs


def _check(job: Job, services: Services) -> Job:
    study, values = find_study(job.cell.study), job.cell.settings
    files = [_file_state(path) for path in _paths({**values, "save_probe": None})]
    if probe := values.get("save_probe"):
        # Otherwise every cell would write the same file.
        values = {**values, "save_probe": str(job.folder / Path(probe).name)}
    models: set[str] = set()
    embedder, generator = (
        cast(Any, _Watched(service, models)) for service in (services.embedder, services.generator)
    )
    try:
        study.verify(
            study.read_settings(values, job.cell.place),
            replace(services, embedder=embedder, generator=generator),
        )
        inputs = digest([__version__, study.name, job.cell.settings, files, sorted(models)])
        job = replace(job, cell=replace(job.cell, settings=values), inputs=inputs)
        if job.is_finished():
            return replace(job, state="kept")
        check_destination(job.folder, study, values)
    except InputError as error:
        return replace(job, state="failed", error=str(error))
    return job


def _paths(value: object) -> Iterator[Path]:
    """Any text may name a file. Taking a label for one costs at worst a needless run."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _paths(item)
    elif isinstance(value, str) and value:
        with suppress(OSError, RuntimeError, ValueError):
            if (path := Path(value).expanduser()).exists():
                yield path
                yield from filter(Path.exists, [saved_path(path)])


def _file_state(path: Path) -> object:
    """A folder can be large, so its files count by their sizes and times."""
    try:
        if path.is_file():
            return file_digest(path)
        stats = {str(file): file.stat() for file in path.rglob("*") if file.is_file()}
        return {name: (stat.st_size, stat.st_mtime_ns) for name, stat in stats.items()}
    except OSError as error:
        return error.strerror
