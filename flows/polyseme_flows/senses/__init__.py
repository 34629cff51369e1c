"""What do context and whitening add about a word's sense?"""

from polyseme_flows.senses.settings import SenseSettings
from polyseme_flows.study import Measure, Parts, Study, also_exports, deferred

_KEYS = ("model", "layer", "split", "task", "representation", "metric")

STUDY = Study.of_package(
    __name__,
    SenseSettings,
    headline=("senses",),
    mention=deferred("polyseme_flows.senses.finding:mention_tagger"),
    parts=Parts(
        (Measure("senses", "value", _KEYS),), rows=deferred("polyseme_flows.senses.method:rows")
    ),
)

__getattr__ = also_exports("senses")
