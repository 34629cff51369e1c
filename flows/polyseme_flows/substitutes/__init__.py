"""Which words would a model put in a target's place, and do they differ between senses?"""

from polyseme_flows.study import Measure, Parts, Study
from polyseme_flows.substitutes.settings import SubstitutesSettings

_MEASURES = (
    Measure("summary", "target_listed", keys=("model",)),
    Measure("words", "accuracy", keys=("model", "word")),
)

STUDY = Study.of_package(
    __name__, SubstitutesSettings, headline=("summary", "words"), parts=Parts(_MEASURES)
)
