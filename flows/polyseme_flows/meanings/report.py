"""The report of either method."""

from polyseme.results import Result
from polyseme_flows.report.page import Page
from polyseme_flows.study import deferred


def report(result: Result) -> Page:
    package = "given" if result.settings["sense"] else "induced"
    page: Page = deferred(f"{__package__}.{package}.report:report")(result)
    return page
