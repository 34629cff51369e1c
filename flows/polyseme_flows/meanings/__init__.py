"""Which layers tell a word's senses apart, and what are its senses?"""

from polyseme_flows.meanings.settings import MeaningsSettings
from polyseme_flows.study import Measure, Parts, Study

_MEASURES = (
    Measure("layers", "accuracy"),
    Measure("summary", "accuracy", keys=("model",)),
    Measure("words", "accuracy", keys=("model", "word")),
)

STUDY = Study.of_package(
    __name__,
    MeaningsSettings,
    headline=("meanings", "words", "layers", "summary", "word_clusters"),
    parts=Parts(_MEASURES),
)
