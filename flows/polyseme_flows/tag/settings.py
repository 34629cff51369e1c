"""All that a run of the tagger is given."""

from dataclasses import dataclass
from typing import Annotated

from polyseme.readers.options import DEFAULT_OPTIONS
from polyseme.settings import File, Setting
from polyseme_flows.settings import Reading, Source


@dataclass(frozen=True, kw_only=True)
class TagSettings:
    """The WordNet sense of each target, or of every content word, with a confidence."""

    corpus: Annotated[
        Source, Setting("English sentences, a table, CoNLL-U or unified WSD XML", flag="CORPUS")
    ]
    tagger: Annotated[File, Setting("from `polyseme senses --save-tagger`", "FILE")]
    gold: Annotated[
        File, Setting("lines of an id and its sense keys (default: the XML's own, if any)", "FILE")
    ] = ""
    model: Annotated[File, Setting("where the tagger's model is now, if it has moved")] = ""
    reading: Reading = DEFAULT_OPTIONS
