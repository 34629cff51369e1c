"""The senses of each word, found by clustering its uses."""

from polyseme.analyses import Analysis, Context, Findings
from polyseme.progress import OnProgress
from polyseme_analyzer.induction.requests import InductionRequest


def _induce(request: InductionRequest, context: Context, on_progress: OnProgress) -> Findings:
    """The senses of each word, found by clustering its uses."""
    from polyseme_analyzer.induction.analysis import induce

    return induce(context.open(request.selection), request, on_progress)


INDUCTION = Analysis("induction", InductionRequest, _induce)
