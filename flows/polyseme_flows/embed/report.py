"""The report of an extraction."""

from polyseme.results import Result
from polyseme_flows.report.page import Page


def report(result: Result) -> Page:
    page = Page(result, "Stored vectors")
    page.table(result.tables["sets"], "Activation sets")
    shown = ["model", "line", "surface", "tokens", "flags", "text"]
    page.table(result.tables["rows"][shown], "Each target and its tokens (tables/rows.csv)")
    sets = result.tables["sets"]
    page.paper_table("sets", sets[["model", "layers", "n"]], "The targets that have vectors.")
    page.methods(f"We took the vectors of {sets['n'].max():,} targets.")
    return page
