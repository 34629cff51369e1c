"""Do two models, or two checkpoints, arrange the targets alike?"""

from polyseme_flows.compare.settings import CompareSettings
from polyseme_flows.study import Measure, Parts, Study, also_exports

_MATCHED = ("model_a", "layer_a", "model_b", "layer_b")
_MEASURES = (
    *(Measure.named("matched", name, _MATCHED) for name in ("cka", "rsa")),
    *(Measure.named("geometry", name) for name in ("anisotropy", "corrected_self_similarity")),
)

STUDY = Study.of_package(
    __name__, CompareSettings, headline=("matched", "geometry"), parts=Parts(_MEASURES)
)

__getattr__ = also_exports("compare")
