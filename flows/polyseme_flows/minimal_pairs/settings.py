"""All that a study of minimal pairs is given."""

from dataclasses import dataclass
from typing import Annotated

from polyseme.readers.options import DEFAULT_OPTIONS, ReadOptions
from polyseme.settings import File, Setting
from polyseme_flows.settings import ModelPrecision, Source, about_models


@dataclass(frozen=True, kw_only=True)
class MinimalPairsSettings:
    """How often a model finds the good sentence of a pair likelier than the bad, by paradigm."""

    pairs: Annotated[
        Source, Setting("a table with good and bad, a file of BLiMP's, or a folder", flag="PAIRS")
    ]
    models: Annotated[
        tuple[File, ...], about_models("a causal or a masked model; give several to compare them")
    ] = ("openai-community/gpt2",)
    columns: Annotated[
        tuple[str, ...],
        Setting("those of the two sentences, if they have other names", "GOOD,BAD", many="commas"),
    ] = ()
    paradigm: Annotated[
        str, Setting("what each pair tests (default: paradigm, UID, or its file)", "COLUMN")
    ] = ""
    group: Annotated[
        str, Setting("pairs that are no independent evidence, such as an item's", "COLUMN")
    ] = ""
    precision: ModelPrecision = "float32"
    reading: Annotated[
        ReadOptions,
        Setting(section="reading the pairs", only=("sheet", "encoding", "strict", "where", "by")),
    ] = DEFAULT_OPTIONS
