"""Which layers tell a word's senses apart, and what are its senses?"""

from polyseme_flows.meanings.settings import MeaningsSettings
from polyseme_flows.study import Study

STUDY = Study.of_package(__name__, MeaningsSettings, headline=("meanings", "words", "layers"))
