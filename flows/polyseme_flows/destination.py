"""Find out whether a result can be saved in a folder now, and not after an hour's work."""

import tempfile
from pathlib import Path
from typing import Any

from polyseme.errors import InputError
from polyseme.results import replaceable_files
from polyseme_flows.study import Study


def check_writable_folder(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(f"--out {folder}: cannot write in {nearest}: {error.strerror}") from error


def check_destination(folder: Path, study: Study[Any], settings: dict[str, Any]) -> None:
    """``settings`` are those of a run.json."""
    check_writable_folder(folder)
    replaceable_files(folder, settings)
    if study.protect_ahead:
        study.protect_ahead(settings, folder)
