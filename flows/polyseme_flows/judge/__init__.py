"""Do two sentences mean the same?"""

from polyseme_flows.judge.settings import JudgeSettings
from polyseme_flows.study import Measure, Parts, Study, also_exports, deferred

_PARTS = Parts(
    tuple(Measure.named("summary", name, ("model",)) for name in ("accuracy", "auc", "share_yes")),
    rows=deferred(f"{__name__}.method:rows"),
)

STUDY = Study.of_package(__name__, JudgeSettings, headline=("summary",), parts=_PARTS)

__getattr__ = also_exports("judge")
