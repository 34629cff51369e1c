"""Options for reading that are saved beside their file, so that they are said only once."""

import json
import os
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from polyseme.errors import InputError
from polyseme.files import publish
from polyseme.files.versions import refuse_newer
from polyseme.readers.options import DEFAULT_OPTIONS, ReadOptions
from polyseme.readers.text import read_text
from polyseme.settings import parse_settings

FORMAT_VERSION = 1
_OF_A_RUN = ("strict", "mask_token", "saved_reading", "where", "by")


def saved_path(source: str | os.PathLike[str]) -> Path:
    """``items.csv`` has ``items.csv.polyseme.json``. A folder's lies beside it, too."""
    path = Path(os.path.abspath(Path(source).expanduser()))  # noqa: PTH100
    return path.parent / f"{path.name}.polyseme.json"


def with_saved(source: object, options: ReadOptions) -> tuple[ReadOptions, list[str]]:
    """The options, filled in from those saved beside the source, and a warning that says so."""
    if not (options.saved_reading and isinstance(source, str | os.PathLike)):
        return options, []
    if not os.path.isfile(path := saved_path(source)):  # noqa: PTH113
        return options, []
    given = _chosen(options)
    taken = {name: value for name, value in _chosen(_read(path)).items() if name not in given}
    flags = " ".join(_flag(name, value) for name, value in taken.items())
    notes = [f"{source} is read with {flags}, as {path.name} says"] if taken else []
    return replace(options, **taken), notes


def save_reading(source: str | os.PathLike[str], options: ReadOptions) -> Path:
    """Those that were saved before stay, unless ``options`` replace or ignore them."""
    content = {"format_version": FORMAT_VERSION, "reading": _chosen(with_saved(source, options)[0])}
    path = saved_path(source)
    publish(path, json.dumps(content, indent=2, ensure_ascii=False).encode() + b"\n")
    return path


def _chosen(options: ReadOptions) -> dict[str, Any]:
    """Those that differ from their defaults, and describe a file rather than a run."""
    return {
        name: value
        for name, value in asdict(options).items()
        if value != getattr(DEFAULT_OPTIONS, name) and name not in _OF_A_RUN
    }


def _read(path: Path) -> ReadOptions:
    try:
        content = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}") from error
    except RecursionError:
        content = None
    if not isinstance(content, dict) or not isinstance(content.get("format_version"), int):
        raise InputError(f"{path} was not written by `polyseme check --save`: delete it")
    refuse_newer(path, content["format_version"], FORMAT_VERSION)
    return parse_settings(ReadOptions, content.get("reading"), f"{path}: reading")


def _flag(name: str, value: object) -> str:
    spelt = name.replace("_", "-")
    if isinstance(value, bool):
        return f"--{spelt}" if value else f"--no-{spelt}"
    return f"--{spelt} {value!r}"
