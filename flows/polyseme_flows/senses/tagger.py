"""The tagger's part of the sense study: its scores under each split, and its file."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from polyseme.activations import Selection
from polyseme.corpus import Corpus
from polyseme.errors import InputError
from polyseme.files import publish
from polyseme.readers.wordnet import WordNet
from polyseme_analyzer.tagging import FIT_TAGGER
from polyseme_analyzer.tagging.lexicon import Lexicon
from polyseme_analyzer.tagging.requests import FitTagger
from polyseme_analyzer.tagging.saved import SavedTagger, TaggerInfo
from polyseme_flows.senses.glosses import gloss_corpus
from polyseme_flows.senses.settings import SenseSettings
from polyseme_flows.services import Services
from polyseme_flows.steps import Embedded, embed_corpus
from polyseme_flows.steps.saved_probes import check_writable
from polyseme_flows.steps.signatures import model_version
from polyseme_flows.steps.tables import Tables

_USUAL_LAYERS = 5
_KEYS = ["layer", "split"]


def check_tagger(settings: SenseSettings, services: Services, documents: int) -> None:
    services.embedder.describe(settings.gloss_model)
    for model in settings.models:
        offered_layers(settings, services, model)
    if not settings.save_tagger:
        return
    check_writable("--save-tagger", Path(settings.save_tagger).expanduser())
    if documents < 3:
        raise InputError(
            "--save-tagger needs 3 documents, to learn what carries over from one to another, "
            f"and {settings.semcor} gives {documents}"
        )


def offered_layers(settings: SenseSettings, services: Services, model: str) -> tuple[int, ...]:
    info = services.embedder.describe(model)
    usual = range(max(1, info.depth - _USUAL_LAYERS + 1), info.depth + 1)
    return info.resolve_layers(settings.tagger_layers or usual)


def embed_glosses(settings: SenseSettings, services: Services, wordnet: WordNet) -> Embedded:
    """They do not depend on the corpus or its model, so one set serves every run."""
    fixed = {"layers": (-1,), "pooling": "mean", "repeat_text": False}
    embedding = settings.embedding(settings.gloss_model, **fixed)
    return embed_corpus(services, gloss_corpus(wordnet), embedding, strict=True)


def score(services: Services, request: FitTagger) -> Tables:
    """Each table's ``layer`` is the deepest of those that the tagger averages."""
    tables = services.analyzer.run(FIT_TAGGER, request, services.on_progress).tables
    layer = _chosen(tables, request.selection)[-1]
    return {
        name: table.assign(layer=layer)[[*_KEYS, *table.columns.drop("split")]]
        for name, table in tables.items()
    }


def save(
    settings: SenseSettings,
    services: Services,
    request: FitTagger,
    corpus: Corpus,
    wordnet: WordNet,
    vectors: Embedded,
) -> None:
    """Fitted again, on the test rows too."""
    tables = services.analyzer.run(FIT_TAGGER, request, services.on_progress).tables
    projection, senses, parts = (tables[n] for n in ("projection", "senses", "parts_of_speech"))
    layers, stored = _chosen(tables, request.selection), vectors.extraction.info
    info = TaggerInfo(
        vectors.model,
        # The stored set may hold more, and may know the model by another name.
        replace(
            stored.settings,
            model=vectors.model.name,
            layers=layers,
            token_sums=False,
            token_layers=(),
        ),
        model_version(services.embedder.describe(settings.gloss_model)),
        tuple(parts["pos"]),
        stored.rows,
        tuple(dict.fromkeys(example.labels["document"] for example in corpus.examples)),
    )
    tensors = {
        "mean": projection["mean"].to_numpy(np.float32),
        "projection": _axes(projection).to_numpy(np.float32),
        "sense_weights": _axes(senses).to_numpy(np.float16),
        "sense_biases": senses["bias"].to_numpy(np.float32),
        "pos_weights": _axes(parts).to_numpy(np.float32),
        "pos_biases": parts["bias"].to_numpy(np.float32),
    }
    tagger = SavedTagger(info, Lexicon.of_wordnet(wordnet, list(senses["key"])), tensors)
    publish(Path(settings.save_tagger).expanduser(), tagger.encode())


def _axes(table: pd.DataFrame) -> pd.DataFrame:
    return table.loc[:, "0":]


def _chosen(tables: Tables, offered: Selection) -> tuple[int, ...]:
    first, last = tables["tagger_layers"].query("chosen")[["first", "last"]].iloc[0]
    return tuple(layer for layer in offered.layers if first <= layer <= last)
