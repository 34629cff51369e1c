"""A report: one HTML file that needs no network. All text given to it is escaped."""

import base64
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from matplotlib.figure import Figure

from polyseme.results import Result
from polyseme.results.paper import Sheet, current_sheet, on_sheet
from polyseme_flows.report.characters import legible
from polyseme_flows.report.figures import encode, style
from polyseme_flows.report.paper import Paper
from polyseme_flows.report.phrases import with_short_names

TEMPLATES = Path(__file__).with_name("templates")
_LONGEST_CELL = 400


class Page:
    """It opens with the finding and closes with warnings, skipped rows and the signature.

    A study adds what lies between, in order and its leading figure first, and returns the page
    from its ``report``. It must draw on the result alone, so that a saved one shows the same.
    """

    def __init__(self, result: Result, title: str) -> None:
        self._result = result
        self._title = title
        self._blocks: list[dict[str, Any]] = []
        self._figures: dict[str, Figure] = {}
        self._svgs: dict[str, bytes] = {}
        self._sheet = current_sheet()
        self._paper = Paper(result, title, self._sheet or Sheet())

    def section(self, heading: str) -> None:
        """Begin a section."""
        self._blocks.append({"kind": "section", "heading": heading})

    def text(self, paragraph: str) -> None:
        """Add a paragraph of plain text."""
        self._blocks.append({"kind": "text", "text": paragraph})

    def figure(
        self, name: str, draw: Callable[[], Figure], caption: str, *, shown: bool = True
    ) -> None:
        """Add the figure that ``draw`` returns, which is called in the reports' style.

        It is saved as ``figures/NAME.svg`` and ``.pdf``. One that is not ``shown`` is only saved.
        """
        if self._sheet:
            self._paper.add_figure(name, draw, caption)
            return
        with style():
            self._figures[name] = draw()
            self._svgs[name] = encode(self._figures[name], "svg")
        if shown:
            svg = base64.b64encode(self._svgs[name]).decode()
            self._blocks.append({"kind": "figure", "name": name, "svg": svg, "caption": caption})

    def table(
        self, table: pd.DataFrame, caption: str, *, most: int = 200, folded: bool = False
    ) -> None:
        """Add a table's first ``most`` rows. A ``folded`` one opens at a click on its caption."""
        self._blocks.append({"kind": "table", "folded": folded, **_table(table, caption, most)})

    def paper_table(self, name: str, table: pd.DataFrame, caption: str) -> None:
        """Offer a short table to a paper. The report does not show it."""
        self._paper.tables[name] = table, caption

    def methods(self, sentences: str, bibtex: str = "") -> None:
        """Add to the methods paragraph, which names the models and the software by itself.

        ``[@key]`` or ``[@one; @two]`` cites entries of ``bibtex``, or of polyseme's references.bib.
        """
        self._paper.sentences.append(sentences)
        self._paper.bibtex.append(bibtex)

    def methods_of(self, part: Result) -> None:
        """Add the sentences that another result's report has for the methods paragraph."""
        with on_sheet(Sheet()):
            other = part.render(part)
        if isinstance(other, Page):
            self._paper.sentences += other._paper.sentences
            self._paper.bibtex += other._paper.bibtex

    def widget(self, template: Path, data: object) -> None:
        """Add an interactive part: a Jinja template, which is given ``data``.

        It lies in the study's own package, and may include the files beside it. Its styles and
        scripts must be inline, since the page loads nothing.
        """
        self._blocks.append({"kind": "widget", "template": _template(template), "data": data})

    def html(self) -> str:
        """The whole of report.html."""
        page = _template(TEMPLATES / "page.html").render(
            title=self._title,
            result=self._result,
            blocks=self._blocks,
            skipped=_table(self._result.skipped, "Rows that were not used", 200),
        )
        return legible(page)

    def figure_files(self) -> dict[str, bytes]:
        """Each figure as SVG and as PDF, by file name."""
        with style():
            pdfs = {f"{name}.pdf": encode(figure, "pdf") for name, figure in self._figures.items()}
        return {f"{name}.svg": svg for name, svg in self._svgs.items()} | pdfs

    def paper(self) -> Paper:
        """What ``Result.figure``, ``latex`` and ``methods`` draw on."""
        return self._paper


def _template(path: Path) -> Template:
    loader = FileSystemLoader(path.parent)
    folder = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    return folder.get_template(path.name)


def _table(table: pd.DataFrame, caption: str, most: int) -> dict[str, Any]:
    # The page is narrow, and the files keep the full names.
    table = with_short_names(table)
    return {
        "caption": caption,
        "columns": [str(column).replace("_", " ") for column in table.columns],
        "numeric": [dtype.kind in "iuf" for dtype in table.dtypes],
        "rows": [list(map(_cell, row)) for row in table.head(most).itertuples(index=False)],
        "total": len(table),
    }


def _cell(value: object) -> str:
    if isinstance(value, float):
        if pd.isna(value):
            return "–"
        return f"{value:.1e}" if 0 < abs(value) < 0.001 else f"{value:.3f}"
    text = str(value)
    return text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + "…"
