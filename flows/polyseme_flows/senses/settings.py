"""All that a run of the sense study is given."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

from polyseme.errors import InputError
from polyseme.readers.options import PartOptions
from polyseme.settings import File, Setting
from polyseme_analyzer.senses.requests import SPLITS, TASKS
from polyseme_flows.settings import EncoderSettings, Seed, about_layers, released_order

GLOSS_MODEL = "sentence-transformers/all-MiniLM-L6-v2"

_of_tagger = partial(Setting, section="the tagger")


@released_order(
    "semcor wordnet every models layers pooling tasks splits l2 passes tuning_rows resamples seed "
    "refit strict precision"
)
@dataclass(frozen=True, kw_only=True)
class SenseSettings(EncoderSettings):
    """Synset, supersense and hypernym probes on static, contextual and whitened vectors."""

    semcor: Annotated[File, Setting("a folder of SemCor 3.0, as SGML or NLTK's XML", flag="SEMCOR")]
    wordnet: Annotated[
        File | None,
        Setting("WordNet 3.0 (default: /usr/share/wordnet, or else ~/nltk_data)", "DIR"),
    ] = None
    every: Annotated[int, Setting("read every Nth file, by file name")] = 1
    layers: Annotated[tuple[int, ...], about_layers()] = (-1,)
    tasks: Annotated[tuple[str, ...], Setting("one or several", flag="--task", choices=TASKS)] = (
        TASKS
    )
    splits: Annotated[
        tuple[str, ...], Setting("one or several", flag="--split", choices=SPLITS)
    ] = ("random",)
    l2: Annotated[
        tuple[float, ...],
        Setting(
            "one for all probes, or several to choose among "
            "(default: powers of ten that suit the corpus)",
            "PENALTY",
        ),
    ] = ()
    passes: Annotated[
        int,
        Setting("over the rows (default: 2, or 10 for supersenses; more if rows are few)"),
    ] = 0
    tuning_rows: Annotated[
        int, Setting("the most rows on which a synset or hypernym probe is tuned")
    ] = 10_000
    resamples: Annotated[int, Setting("shuffles, for a correlation's p-value")] = 2000
    seed: Seed = 0
    refit: Annotated[
        bool, Setting("fit a synset or hypernym probe again where a shared gain needs it")
    ] = True
    strict: Annotated[bool, Setting("stop at a tagged word that cannot be used")] = False
    plain_adam: Annotated[
        float,
        Setting("fit the probes by plain Adam at this learning rate, such as 0.001", "RATE"),
    ] = 0.0
    tagger: Annotated[bool, _of_tagger("also test a tagger among each lemma's own senses")] = False
    save_tagger: Annotated[
        File, _of_tagger("do so, and write one that has learned from all rows, for tag", "FILE")
    ] = ""
    probes: Annotated[bool, _of_tagger("fit the probes too, which takes far longer")] = True
    tagger_layers: Annotated[
        tuple[int, ...],
        _of_tagger(
            "those to choose a run of layers from (default: the last five)",
            "8,9,10",
            many="commas",
        ),
    ] = ()
    gloss_model: Annotated[File, _of_tagger("embeds WordNet's glosses", "MODEL")] = GLOSS_MODEL
    reading: PartOptions = PartOptions()  # noqa: RUF009

    def __post_init__(self) -> None:
        if not (self.probes or self.has_tagger):
            raise InputError("--no-probes leaves nothing to do without --tagger or --save-tagger")
        if self.save_tagger and len(self.models) > 1:
            raise InputError("--save-tagger writes the tagger of one model, and several are given")

    @property
    def has_tagger(self) -> bool:
        return self.tagger or bool(self.save_tagger)
