"""Does what a layer shows of a label survive rewording?"""

from polyseme_flows.reword.settings import RewordSettings
from polyseme_flows.study import Measure, Parts, Study, also_exports

_MEASURES = (
    Measure.named("best_transfer", "change", ("model",)),
    Measure.named("best_augmentation", "gain", ("model",)),
    Measure.named("share_kept", "share_kept", ("label",)),
    Measure.named("transfer", "change"),
    Measure.named("movement", "margin"),
)

STUDY = Study.of_package(
    __name__,
    RewordSettings,
    headline=("share_kept", "movement", "transfer", "augmentation"),
    mention=lambda result, out: [f"Enlarged corpus: {out / 'tables' / 'enlarged.csv'}"],
    parts=Parts(_MEASURES),
)

__getattr__ = also_exports("reword")
