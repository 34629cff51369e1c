"""How well can a label be read from each layer?"""

from polyseme_flows.probe.settings import ProbeSettings
from polyseme_flows.study import Measure, Parts, Study, also_exports, deferred

STUDY = Study.of_package(
    __name__,
    ProbeSettings,
    headline=("probe", "erasure"),
    mention=deferred("polyseme_flows.steps.saved_probes:mention_probe"),
    parts=Parts(
        (
            Measure("probe", "accuracy"),
            Measure("probe", "r2"),
            Measure.named("probe", "spearman"),
            Measure("best", "accuracy", ("model",)),
            Measure("best", "r2", ("model",)),
        )
    ),
)

__getattr__ = also_exports("probe", "apply_probe")
