"""How unexpected is a word in its context, and how does that differ between conditions?"""

from polyseme_flows.study import Parts, Study
from polyseme_flows.surprisal.settings import SurprisalSettings

STUDY = Study.of_package(
    __name__, SurprisalSettings, headline=("means", "contrasts"), parts=Parts(own=True)
)
