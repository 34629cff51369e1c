"""How well the similarity of two uses follows people's ratings of them, at each layer."""

from polyseme.analyses import Analysis, Context, Findings
from polyseme.progress import OnProgress
from polyseme_analyzer.relatedness.requests import RelatednessRequest


def _relate(request: RelatednessRequest, context: Context, on_progress: OnProgress) -> Findings:
    """How well the similarity of two uses follows people's ratings of them, at each layer."""
    from polyseme_analyzer.relatedness.analysis import measure

    return measure(context.store, request, on_progress)


RELATEDNESS = Analysis("relatedness", RelatednessRequest, _relate)
