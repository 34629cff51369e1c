"""What a study returns, and the folder that it is saved as."""

from __future__ import annotations

import html
import json
import logging
import os
import platform
import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from importlib import metadata
from itertools import chain
from pathlib import Path
from typing import Any, Protocol

import pandas as pd

from polyseme.corpus import Skipped
from polyseme.errors import InputError
from polyseme.files.drafts import read_whole, replacing
from polyseme.files.versions import refuse_newer
from polyseme.results.for_paper import ForPaper
from polyseme.results.tables import column_types, from_csv, is_shortened, to_csv
from polyseme.version import __version__

log = logging.getLogger(__name__)

#: A result has version 2 only if a table spells a long text once, which version 1 would misread.
FORMAT_VERSION = 2
_LIBRARIES = ("torch", "transformers", "tokenizers", "numpy", "scipy", "scikit-learn", "pandas")


class Report(Protocol):
    def html(self) -> str: ...

    def figure_files(self) -> Mapping[str, bytes]:
        """By file name."""


def skipped_table(skipped: Iterable[Skipped]) -> pd.DataFrame:
    table = pd.DataFrame(sorted(set(skipped)), columns=list(Skipped._fields))
    return table.astype({"row": "int64", "line": "int64", "reason": "str", "text": "str"})


@dataclass(repr=False, eq=False)
class Result(ForPaper):
    study: str
    #: The main result, in a sentence.
    finding: str
    tables: dict[str, pd.DataFrame]
    #: row, line, reason and text, and any columns that the study adds.
    skipped: pd.DataFrame
    warnings: list[str]
    #: One line with all that decides the figures.
    signature: str
    #: The study's settings, as JSON values.
    settings: dict[str, Any]
    #: Draws the report from the fields above, and from nothing else.
    render: Callable[[Result], Report]
    #: Where relative paths in the settings start.
    directory: str = field(default_factory=os.getcwd)
    versions: dict[str, str] = field(
        default_factory=lambda: {
            "polyseme": __version__,
            "python": platform.python_version(),
            **{name: metadata.version(name) for name in _LIBRARIES},
        }
    )
    #: Raises if saving to a folder would destroy what a person has added to an earlier result.
    protect: Callable[[Result, Path], None] | None = None

    def save(self, out: str | os.PathLike[str]) -> Path:
        """Write the tables, the figures, run.json and the report, whose path is returned.

        They replace an earlier result in one step.
        """
        folder = Path(out).expanduser()
        try:
            report = self.render(self)
            page, figures = report.html().encode(), report.figure_files()
        except Exception:
            # A fault in drawing must cost neither the earlier result nor this one's numbers.
            rescue = Path(tempfile.mkdtemp(prefix=f"polyseme-{self.study}-"))
            self._publish(rescue, self._files_with({}))
            log.error("the report could not be drawn, so the tables are in %s", rescue)
            raise
        self._publish(folder, {**self._files_with(figures), "report.html": page})
        return folder / "report.html"

    def _files_with(self, figures: Mapping[str, bytes]) -> dict[str, bytes]:
        tables = {**self.tables, "skipped": self.skipped}
        run = {
            "format_version": 2 if any(map(is_shortened, tables.values())) else 1,
            **{name: getattr(self, name) for name in _RECORDED},
            "tables": {name: column_types(table) for name, table in tables.items()},
            "figures": list(figures),
        }
        return {
            **{f"tables/{name}.csv": to_csv(table) for name, table in tables.items()},
            **{f"figures/{name}": content for name, content in figures.items()},
            "run.json": json.dumps(run, indent=2).encode() + b"\n",
        }

    def _publish(self, folder: Path, files: Mapping[str, bytes]) -> None:
        with replacing(folder / "run.json") as draft:
            for name, content in files.items():
                draft.write(name, content)
            # Asked last, when no other run can change the answer.
            draft.drop(replaceable_files(folder, self.settings))
            if self.protect:
                self.protect(self, folder)

    @staticmethod
    def load(out: str | os.PathLike[str], render: Callable[[Result], Report]) -> Result:
        def read() -> Result:
            path, run = read_run(out)
            tables = {
                name: from_csv(path.parent / "tables" / f"{name}.csv", types)
                for name, types in run["tables"].items()
            }
            skipped = tables.pop("skipped")
            recorded = {name: run[name] for name in _RECORDED}
            return Result(tables=tables, skipped=skipped, render=render, **recorded)

        return read_whole(_run_path(out), read)

    def __repr__(self) -> str:
        return f"<Result of {self.study}: {self.finding} Tables: {', '.join(self.tables)}>"

    def _repr_html_(self) -> str:
        page = html.escape(self.render(self).html())
        return (
            f'<div><iframe sandbox="allow-scripts" srcdoc="{page}" '
            'style="width:100%;height:720px;border:0"></iframe></div>'
        )


_RECORDED = ("study", "finding", "signature", "settings", "directory", "warnings", "versions")


def read_run(out: str | os.PathLike[str]) -> tuple[Path, dict[str, Any]]:
    """A saved result's run.json, given that file or its folder."""
    path = _run_path(out)
    return path, read_whole(path, lambda: _parse_run(path))


def _run_path(out: str | os.PathLike[str]) -> Path:
    path = Path(out).expanduser()
    return path / "run.json" if path.is_dir() else path


def _parse_run(path: Path) -> dict[str, Any]:
    try:
        run = json.loads(path.read_bytes())
        refuse_newer(path, run["format_version"], FORMAT_VERSION)
        return {name: run[name] for name in (*_RECORDED, "tables", "figures")}
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is not a run.json that polyseme wrote ({error!r})") from error


def _files(folder: Path, run: Mapping[str, Any]) -> set[Path]:
    return {
        *(folder / "tables" / Path(f"{name}.csv").name for name in run["tables"]),
        *(folder / "figures" / Path(name).name for name in run["figures"]),
    }


def replaceable_files(folder: Path, settings: Mapping[str, Any]) -> set[Path]:
    """The files of an earlier run in this folder. Refuses if a new run would destroy others."""
    for value in chain.from_iterable(v if isinstance(v, list) else [v] for v in settings.values()):
        is_table = isinstance(value, str) and value.endswith(".csv")
        if is_table and Path(value).expanduser().resolve().parent == folder.resolve() / "tables":
            raise InputError(f"{value} would be overwritten by the result: choose another --out")
    if not (folder / "run.json").exists():
        return set()
    try:
        earlier = _files(folder, read_run(folder)[1])
    except InputError as error:
        raise InputError(f"{error}. It is left alone: choose another --out") from error
    review = folder / "tables" / "review.csv"
    return earlier - {review} if review in earlier and _is_filled_in(review) else earlier


def _is_filled_in(review: Path) -> bool:
    """Whether a review table may hold decisions, which a study of another kind must leave."""
    try:
        return any(from_csv(review, {"decision": "str"})["decision"])
    except InputError:
        return True
