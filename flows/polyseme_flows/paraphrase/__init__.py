"""Write paraphrases, or compare ways of writing them."""

from polyseme_flows.paraphrase.settings import ParaphraseSettings
from polyseme_flows.study import Measure, Parts, Study, also_exports, deferred

_protect = deferred(f"{__name__}.review:protect_decisions")
_MEASURES = tuple(
    Measure.named("configurations", name, ("model", "prompt", "decoding"))
    for name in ("kept_rate", "meaning_preserved", "format_rate", "levenshtein")
)

STUDY = Study.of_package(
    __name__,
    ParaphraseSettings,
    headline=("configurations",),
    protect=lambda result, out: _protect(out, result.tables["review"]),
    protect_ahead=lambda settings, out: _protect(out, settings["review"]),
    mention=lambda result, out: [f"Paraphrases: {out / 'tables' / 'paraphrases.csv'}"],
    parts=Parts(_MEASURES, rows=deferred(f"{__name__}.sources:rows")),
)

__getattr__ = also_exports("paraphrase")
