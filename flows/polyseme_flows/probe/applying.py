"""Label new targets with a saved probe."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from polyseme.readers import read_corpus
from polyseme.settings.functions import flattened
from polyseme_analyzer.probing import APPLY_PROBE
from polyseme_analyzer.probing.requests import ApplyProbeRequest
from polyseme_analyzer.probing.saved import SavedProbe
from polyseme_flows.commands.labelling import MovedModel, ProbeFile
from polyseme_flows.local_store import reading_for
from polyseme_flows.progress_bars import progress_bars
from polyseme_flows.services import Services, analyzer_at, embedder_at
from polyseme_flows.settings import Endpoints, Targets, Undivided
from polyseme_flows.steps import embed_corpus
from polyseme_flows.steps.models import pinned_model
from polyseme_flows.steps.predictions import beside_input


@flattened
def apply_probe(
    probe: ProbeFile,
    corpus: Targets,
    model: MovedModel = None,
    *,
    reading: Undivided,
    endpoints: Endpoints,
) -> pd.DataFrame:
    """The corpus's targets in input order, each with its ``predicted`` label and ``probability``.

    A row that cannot be used has a ``reason`` in their place. A number has no probability.
    """
    saved = SavedProbe.read(Path(probe).expanduser())
    with reading_for(endpoints):
        targets = read_corpus(corpus, reading)
    name = model or pinned_model(saved.info.model)
    settings = replace(saved.info.settings, model=name)
    with progress_bars() as show:
        services = Services(embedder_at(endpoints), analyzer_at(endpoints), show)
        services.check_shared_store()
        saved.info.require(services.embedder.describe(name), settings)
        vectors = embed_corpus(services, targets, settings, reading.strict)
        stored = services.analyzer.upload_probe(saved.encode())
        found = services.analyzer.run(
            APPLY_PROBE, ApplyProbeRequest(stored, vectors.selection), show
        )

    predictions = found.tables["predictions"].drop(columns="example")
    return beside_input(targets, vectors.alignments, predictions, vectors.skipped, vectors.warnings)
