"""Which words are used differently in two periods, genres or groups?"""

from polyseme_flows.change.settings import ChangeSettings
from polyseme_flows.study import Measure, Parts, Study

STUDY = Study.of_package(
    __name__,
    ChangeSettings,
    headline=("words", "gold"),
    parts=Parts((Measure("words", "distance", keys=("model", "word")),)),
)
