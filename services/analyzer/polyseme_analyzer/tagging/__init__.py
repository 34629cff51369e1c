"""A tagger that chooses among the WordNet senses of a target's own lemma."""

from polyseme.analyses import Analysis, Context, Findings
from polyseme.progress import OnProgress
from polyseme_analyzer.tagging.requests import FitTagger


def _fit_tagger(request: FitTagger, context: Context, on_progress: OnProgress) -> Findings:
    """Fit a sense tagger: its scores on a split's test rows or, with no split, its weights."""
    from polyseme_analyzer.tagging.analysis import fit_tagger

    return fit_tagger(context, request, on_progress)


FIT_TAGGER = Analysis("fit_tagger", FitTagger, _fit_tagger)
