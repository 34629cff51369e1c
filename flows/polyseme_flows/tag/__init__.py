"""Which WordNet sense does each word have?"""

from polyseme_flows.study import Measure, Parts, Study, deferred
from polyseme_flows.tag.settings import TagSettings

STUDY = Study.of_package(
    __name__,
    TagSettings,
    headline=("scores", "supersenses"),
    mention=deferred("polyseme_flows.tag.finding:mention_tags"),
    parts=Parts(
        (
            Measure("scores", "f1", ("targets",)),
            Measure("supersenses", "share", ("supersense",), interval=None),
        ),
        rows=deferred("polyseme_flows.tag.targets:rows"),
    ),
)
