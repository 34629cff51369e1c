"""How well each layer tells each word's senses apart."""

from polyseme.analyses import Analysis, Context, Findings
from polyseme.progress import OnProgress
from polyseme_analyzer.meanings.requests import MeaningsRequest


def _meanings(request: MeaningsRequest, context: Context, on_progress: OnProgress) -> Findings:
    """How well each layer tells each word's senses apart."""
    from polyseme_analyzer.meanings.analysis import measure

    return measure(request, context, on_progress)


MEANINGS = Analysis("meanings", MeaningsRequest, _meanings)
