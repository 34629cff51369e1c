"""What a report gives to a paper."""

import logging
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd
from jinja2 import Template
from matplotlib.figure import Figure

from polyseme.errors import InputError
from polyseme.results import Result
from polyseme.results.paper import WIDTHS, Methods, Sheet, on_sheet
from polyseme_flows.report.citations import cited
from polyseme_flows.report.figures import encode, style
from polyseme_flows.report.fitting import fitted
from polyseme_flows.report.labels import faults, missing_glyphs
from polyseme_flows.report.latex import beyond_pdflatex, escaped
from polyseme_flows.report.latex_tables import latex_table, safe_label
from polyseme_flows.report.methods import paragraph, signed, versions
from polyseme_flows.report.phrases import called, listed
from polyseme_flows.report.table_cells import with_intervals

log = logging.getLogger(__name__)

_DOCUMENT = Path(__file__).with_name("templates") / "paper.tex"
_MOST_ROWS = 500
#: A caption's sentence that points into the result's folder.
_OF_THE_REPORT = re.compile(r"(?<=\. )tables/\S+ [^.]*\.")
#: Wider than this, in inches, is no column of a page with two.
_WIDEST_COLUMN = 3.6


class Paper:
    """A ``Page`` fills it in. Only the figures that the sheet asks for are drawn."""

    def __init__(self, result: Result, title: str, sheet: Sheet) -> None:
        self._result, self._title, self._sheet = result, title, sheet
        self._captions: dict[str, str] = {}
        self._figures: dict[str, Figure] = {}
        self.tables: dict[str, tuple[pd.DataFrame, str]] = {}
        self.sentences: list[str] = []
        self.bibtex: list[str] = []
        models = [name for name, _ in versions(signed(result).get("model", ""))]
        for given in sheet.names:
            if models and not any(called(model, {given: given}) for model in models):
                raise InputError(f"{given} is no model of this result, which has {listed(models)}")

    def add_figure(self, name: str, draw: Callable[[], Figure], caption: str) -> None:
        wanted = self._sheet.figures
        is_wanted = wanted is None or name in wanted or (None in wanted and not self._captions)
        self._captions[name] = caption
        if is_wanted:
            with style(paper=True):
                figure = self._figures[name] = fitted(draw(), self._sheet.width)
                found, missing = faults(figure), missing_glyphs(figure)
            if found:
                log.warning("the figure %s needs more width or fewer parts: %s", name, found[0])
            if missing:
                log.warning(
                    "the font of the figure %s lacks %s: add one that has them to Matplotlib's "
                    "font.family",
                    name,
                    missing[:10],
                )

    def figure(self, name: str | None) -> Figure:
        if not self._figures:
            have = f"it has {listed(self._captions)}" if self._captions else "it draws none"
            raise InputError(f"this result has no figure{f' {name!r}' * bool(name)}: {have}")
        return next(iter(self._figures.values()))

    def figures(self) -> dict[str, Figure]:
        return self._figures

    def latex(
        self, table: str | pd.DataFrame | None, columns: Sequence[str] | None, caption: str | None
    ) -> str:
        name, rows, own = self._table(table, columns)
        if rows.columns.empty or len(rows) > _MOST_ROWS:
            raise InputError(
                f"a paper's table has some columns and at most {_MOST_ROWS} rows, and this one has "
                f"{rows.shape[1]} and {len(rows):,}: give a part of it, as a DataFrame"
            )
        width, label = self._sheet.width, f"{self._result.study}-{name}"
        with on_sheet(self._sheet):
            latex = latex_table(rows, caption or own, label, width, width > _WIDEST_COLUMN)
        if beyond := beyond_pdflatex(latex):
            log.warning("the table %s needs XeLaTeX and a font that has %s", name, beyond[:10])
        return latex

    def _table(
        self, table: str | pd.DataFrame | None, columns: Sequence[str] | None
    ) -> tuple[str, pd.DataFrame, str]:
        every = self._result.tables
        if isinstance(table, pd.DataFrame):
            named = table.reset_index(drop=not any(table.index.names))
            return "table", with_intervals(named, columns), ""
        names = list(dict.fromkeys([*self.tables, *every]))
        name = names[0] if table is None and names else str(table)
        if name not in names:
            raise InputError(f"this result has no table {name!r}: it has {listed(names)}")
        rows, caption = self.tables.get(name) or (every[name], "")
        if columns and name in every and not set(columns) <= set(rows.columns):
            rows, caption = every[name], ""
        return name, with_intervals(rows, columns), caption

    def methods(self) -> Methods:
        return cited(paragraph(self._result, self.sentences), "\n".join(self.bibtex))

    def files(self) -> dict[str, bytes]:
        methods, width = self.methods(), self._sheet.width
        tables = {safe_label(name): self.latex(name, None, None) for name in self.tables}
        is_wide = width > _WIDEST_COLUMN
        template = Template(
            _DOCUMENT.read_text(), "<%", "%>", "<<", ">>", "<#", "#>", trim_blocks=True
        )
        document = template.render(
            title=escaped(self._title),
            finding=escaped(self._result.finding),
            figures={
                safe_label(name): escaped(_OF_THE_REPORT.sub("", caption) or name)
                for name, caption in self._captions.items()
            },
            tables=tables,
            kind="figure" + "*" * is_wide,
            text_width=round(max(WIDTHS["page"], width if is_wide else 2 * width + 0.24), 2),
        )
        texts = {
            **{f"tables/{name}.tex": latex for name, latex in tables.items()},
            "methods.tex": methods.latex + "\n",
            "references.bib": methods.bibtex,
            "paper.tex": document + "\n",
        }
        figures = {
            f"figures/{safe_label(n)}.pdf": encode(f, "pdf") for n, f in self._figures.items()
        }
        return figures | {name: text.encode() for name, text in texts.items()}
