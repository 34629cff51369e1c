"""The report of a study in parts: the parts side by side, and then each one's own report."""

from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from polyseme.results import Report, Result
from polyseme.results.paper import current_sheet
from polyseme_flows.parts import DIFFERENCES, PARTS, figures
from polyseme_flows.parts.differences import estimates
from polyseme_flows.parts.finding import MOST_SHOWN, leading
from polyseme_flows.parts.stacking import part_of
from polyseme_flows.report.page import Page
from polyseme_flows.study import Study

_IN_A_PAPER = 40
# Or a link within a part's report would lead to the page around it.
_OWN_BASE = '<head><base href="about:srcdoc">'


class _WithParts(Page):
    """It saves the figures of the Nth part too, as ``part_N_NAME``."""

    def __init__(self, result: Result, title: str, parts: dict[int, Report]) -> None:
        super().__init__(result, title)
        self._parts = parts

    def figure_files(self) -> dict[str, bytes]:
        return super().figure_files() | {
            f"part_{number}_{name}": content
            for number, report in self._parts.items()
            for name, content in report.figure_files().items()
        }


def report(study: Study[Any], result: Result) -> Page:
    listed, column = result.tables[PARTS], result.settings[study.reading]["by"]
    studied = listed.loc[listed["reason"] == "", "part"]
    parts = {value: part_of(study, result, value) for value in studied}
    shown = [] if current_sheet() else list(zip(studied.index, studied, strict=True))[:MOST_SHOWN]
    reports = {at + 1: study.report(parts[value]) for at, value in shown}
    page = _WithParts(result, f"{study.name.capitalize()} by {column}", reports)

    page.methods(
        f"We ran the study separately for each value of {column}. The counts and choices that "
        f"follow are those of the first, {studied.iloc[0]}."
    )
    if current_sheet():
        page.methods_of(parts[studied.iloc[0]])
    _figures(page, study, parts)
    if len(differences := result.tables[DIFFERENCES]):
        _differences(page, differences, column)
    page.section("Each part")
    sizes = listed[["part", "n", *["reason"] * (len(studied) < len(listed))]]
    page.table(sizes, f"Its number of targets or pairs (tables/{PARTS}.csv)")
    page.paper_table(PARTS, listed[["part", "n"]], f"The size of each part, by {column}.")
    if len(studied) > MOST_SHOWN:
        page.text(f"The first {MOST_SHOWN} are drawn here. --where gives the report of any other.")
    framed = [
        {"name": f"{column} = {value}", "html": own.html().replace("<head>", _OWN_BASE, 1)}
        for (_, value), own in zip(shown, reports.values(), strict=True)
    ]
    page.widget(Path(__file__).with_name("parts.html"), framed)
    return page


def _figures(page: Page, study: Study[Any], parts: dict[str, Result]) -> None:
    """Of the study's first measure, and of its first that has a curve over the layers."""
    for_first = True
    for measure in study.parts.measures:
        table = estimates({value: own.tables for value, own in parts.items()}, measure)
        if table.empty:
            continue
        name = measure.column.replace("_", " ")
        curves = figures.has_curves(table)
        if curves or for_first:
            keys = [key for key in measure.keys if key in table]
            draw = figures.by_layer if curves else figures.side_by_side
            page.figure(
                "parts_by_layer" if curves else "parts",
                partial(draw, table, keys, name[:1].upper() + name[1:]),
                f"Each part's {name}, with its 95% interval where it has one. "
                f"tables/{measure.table}.csv has all of them.",
            )
        if curves:
            return
        for_first = False


def _differences(page: Page, differences: pd.DataFrame, column: str) -> None:
    page.section("Differences between the parts")
    page.text(
        "Part b minus part a. Each 95% interval holds for its own row, and takes the two parts to "
        "be independent: where they share items, it is usually wider than need be. Each part was "
        "studied alone, so a part with fewer rows also had fewer to learn from."
    )
    groups = differences.groupby(["table", "measure"], sort=False)
    for number, ((table, measure), rows) in enumerate(groups):
        own = leading(rows).drop(columns=["table", "measure"])
        page.table(own, f"{measure}, of {table} (tables/{DIFFERENCES}.csv)", folded=number > 0)
    first = leading(differences)
    page.paper_table(
        DIFFERENCES,
        first.drop(columns=["table", "measure", "value_a", "value_b"]).head(_IN_A_PAPER),
        f"Differences in {first['measure'].iloc[0].replace('_', ' ')} between values of {column}, "
        "with 95% intervals.",
    )
    if differences["low"].notna().any():
        page.methods(
            "The interval of a difference between two values was recovered from their own "
            "intervals, as of independent samples [@zou2008], and is not corrected for the number "
            "of differences."
        )
