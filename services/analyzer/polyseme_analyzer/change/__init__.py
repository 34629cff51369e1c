"""Whether each word is used differently in two periods."""

from polyseme.analyses import Analysis, Context, Findings
from polyseme.progress import OnProgress
from polyseme_analyzer.change.requests import ChangeRequest


def _change(request: ChangeRequest, context: Context, on_progress: OnProgress) -> Findings:
    """How far each word's uses in one period lie from those in another, with a test."""
    from polyseme_analyzer.change.analysis import measure

    return measure(context.open(request.selection), request, on_progress)


CHANGE = Analysis("change", ChangeRequest, _change)
