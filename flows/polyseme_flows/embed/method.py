"""Extraction as a study, so that it has a run.json and runs as a flow like the others."""

from dataclasses import replace

import pandas as pd

from polyseme.activations import format_layers
from polyseme.corpus import Corpus
from polyseme.errors import InputError
from polyseme.readers import read_corpus
from polyseme.results import skipped_table
from polyseme.results.target_rows import describe_rows, flatten_rows, making_room
from polyseme.settings.functions import flattened
from polyseme.store import Store
from polyseme_flows.embed.handle import Activations
from polyseme_flows.embed.settings import EmbedStudySettings
from polyseme_flows.local_store import reading_for
from polyseme_flows.progress_bars import progress_bars
from polyseme_flows.services import Services, analyzer_at, embedder_at
from polyseme_flows.settings import Endpoints
from polyseme_flows.steps import check_models, embed_corpus, sign, stack_models
from polyseme_flows.steps.pairs import whole_pairs
from polyseme_flows.study import Outcome, announce


@flattened
def embed(settings: EmbedStudySettings, endpoints: Endpoints) -> Activations:
    """Store one model's vector for each target at each layer, unless the store has them."""
    if len(settings.models) > 1:
        raise InputError("embed returns the vectors of one model: call it once for each")
    if settings.reading.by:
        raise InputError("embed returns one set of vectors: choose its rows with where, not by")
    with progress_bars() as show, reading_for(endpoints):
        services = Services(embedder_at(endpoints), analyzer_at(endpoints), show)
        (activations,), _ = embed_all(settings, services)
    announce(activations.warnings, activations.skipped)
    return replace(activations, _store=Store(endpoints.store).root)


def prepare(settings: EmbedStudySettings, services: Services) -> Corpus:
    corpus = read_corpus(settings.corpus, settings.reading)
    check_models(services, settings.models, settings.layers)
    return corpus


def embed_all(settings: EmbedStudySettings, services: Services) -> tuple[list[Activations], str]:
    """A handle for each model, and the signature of them all."""
    corpus, strict = prepare(settings, services), settings.reading.strict
    embeddings = [settings.embedding(model) for model in settings.models]
    for embedding in embeddings:
        corpus = whole_pairs(corpus, services.embedder, embedding, strict)
    embedded = [embed_corpus(services, corpus, embedding, strict) for embedding in embeddings]
    untrained = {} if settings.random_weights is None else {"untrained": settings.random_weights}
    handles = [
        Activations(
            name=vectors.selection.activation_set,
            model=vectors.model,
            layers=vectors.selection.layers,
            rows=describe_rows(corpus, vectors.alignments),
            skipped=skipped_table([*corpus.skipped, *vectors.skipped]),
            warnings=[*corpus.warnings, *vectors.warnings],
            corpus=vectors.selection.corpus,
            _embedder=services.embedder,
            signature=sign("embed", [vectors], **untrained),
        )
        for vectors in embedded
    ]
    return handles, sign("embed", embedded, **untrained)


def method(settings: EmbedStudySettings, services: Services) -> Outcome:
    handles, signature = embed_all(settings, services)
    tables = stack_models({h.model.name: _tables(h) for h in handles})
    finding = "\n".join(
        f"{h.name}  holds {len(h)} targets at layers {format_layers(h.layers)} of {h.model.name}"
        for h in handles
    )
    skipped = pd.concat(h.skipped for h in handles).drop_duplicates(ignore_index=True)
    return Outcome(finding, tables, skipped, [w for h in handles for w in h.warnings], signature)


def _tables(handle: Activations) -> dict[str, pd.DataFrame]:
    rows = making_room(handle.rows, ["model"])
    facts = {"set": handle.name, "layers": format_layers(handle.layers), "n": len(handle)}
    return {"sets": pd.DataFrame([facts]), "rows": flatten_rows(rows)}
