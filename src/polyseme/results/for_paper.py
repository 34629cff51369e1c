"""A result's figures, tables and methods, as a paper needs them. All is drawn on demand."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

import pandas as pd

from polyseme.errors import InputError
from polyseme.files.drafts import replacing
from polyseme.results.paper import Methods, Sheet, Width, inches, on_sheet

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Names = Mapping[str, str] | None


class Paper(Protocol):
    """What a report that was drawn on a ``Sheet`` has to give."""

    def figure(self, name: str | None) -> Figure: ...

    def figures(self) -> dict[str, Figure]: ...

    def latex(
        self, table: str | pd.DataFrame | None, columns: Sequence[str] | None, caption: str | None
    ) -> str: ...

    def methods(self) -> Methods: ...

    def files(self) -> Mapping[str, bytes]:
        """By their paths. paper.tex shows the others."""


@runtime_checkable
class _HasPaper(Protocol):
    def paper(self) -> Paper: ...


class ForPaper:
    """The methods of ``Result`` that write for a paper."""

    study: str
    render: Any

    def figure(
        self, name: str | None = None, width: Width = "column", *, names: Names = None
    ) -> Figure:
        """The report's figure of this name, or its first, with all text at 8 points or more.

        ``width`` is ``"column"`` (3.03 inches), ``"page"`` (6.3) or a number of inches. ``names``
        says what to call models, as in ``{"bert-base-uncased": "BERT"}``.
        """
        return self._paper(width, names, [name]).figure(name)

    def figures(self, width: Width = "column", *, names: Names = None) -> dict[str, Figure]:
        """Every figure, by name."""
        return self._paper(width, names, None).figures()

    def latex(
        self,
        table: str | pd.DataFrame | None = None,
        width: Width = "column",
        *,
        columns: Sequence[str] | None = None,
        caption: str | None = None,
        names: Names = None,
    ) -> str:
        """A booktabs table: the study's main one, one by name, or a DataFrame.

        ``columns`` chooses some, and each brings its interval. ``caption`` is plain text.
        """
        return self._paper(width, names).latex(table, columns, caption)

    def methods(self) -> Methods:
        """A methods paragraph, written from the settings, and the works that it cites."""
        return self._paper("column", None).methods()

    def save_paper(
        self, out: str | os.PathLike[str], width: Width = "column", *, names: Names = None
    ) -> Path:
        """Write all of these, and a paper.tex that shows them, whose path is returned."""
        main = Path(out).expanduser() / "paper.tex"
        if main.with_name("run.json").exists():
            raise InputError(f"{out} holds a result, whose figures would be lost: choose another")
        files = self._paper(width, names, None).files()
        # The first line says who wrote it.
        if not (main.is_file() and main.read_bytes().startswith(files[main.name].splitlines()[0])):
            for path in filter(Path.exists, map(main.parent.joinpath, files)):
                raise InputError(f"{path} is not polyseme's, and stays: choose another folder")
        with replacing(main) as draft:
            for name, content in files.items():
                draft.write(name, content)
        return main

    def _paper(
        self, width: Width, names: Names, figures: Collection[str | None] | None = ()
    ) -> Paper:
        with on_sheet(Sheet(inches(width), figures, names or {})):
            report = self.render(self)
        if not isinstance(report, _HasPaper):
            raise InputError(f"the report of {self.study} is no Page, so it has no paper version")
        return report.paper()
