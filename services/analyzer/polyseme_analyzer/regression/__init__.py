"""Ridge probes for a column of numbers, with the splits and controls of the probes for classes."""

from polyseme.analyses import Analysis, Context, Findings
from polyseme.progress import OnProgress
from polyseme_analyzer.probing.requests import ProbeRequest


def _regression(request: ProbeRequest, context: Context, on_progress: OnProgress) -> Findings:
    """How well a ridge regression predicts a number at each layer, beside its controls."""
    from polyseme_analyzer.probing.keeping import answer

    return answer(f"{__name__}.analysis", request, context, on_progress)


REGRESSION = Analysis("regression", ProbeRequest, _regression)
