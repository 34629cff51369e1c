"""Linear probes for any label, with splits that do not leak and a control beside each score."""

from polyseme.analyses import Analysis, Context, Findings
from polyseme.progress import OnProgress
from polyseme_analyzer.probing.requests import ApplyProbeRequest, FitProbeRequest, ProbeRequest


def _probe(request: ProbeRequest, context: Context, on_progress: OnProgress) -> Findings:
    """How well a linear probe predicts a label at each layer, beside its controls."""
    from polyseme_analyzer.probing.keeping import answer

    return answer(f"{__name__}.analysis", request, context, on_progress)


def _apply_probe(request: ApplyProbeRequest, context: Context, on_progress: OnProgress) -> Findings:
    """A stored probe's prediction for each target."""
    from polyseme_analyzer.probing.applying import predict

    return predict(context.store, request, context.device)


def _fit_probe(request: FitProbeRequest, context: Context, on_progress: OnProgress) -> Findings:
    """Store the probe that does best on validation rows. The table ``saved`` names it."""
    from polyseme_analyzer.probing.validated import fit

    return fit(context.store, request, context.device, on_progress)


PROBE = Analysis("probe", ProbeRequest, _probe)
APPLY_PROBE = Analysis("apply_probe", ApplyProbeRequest, _apply_probe)
FIT_PROBE = Analysis("fit_probe", FitProbeRequest, _fit_probe)
