"""From a corpus to its stored vectors."""

from dataclasses import replace
from typing import NamedTuple

from polyseme.activations import Alignment, EmbedSettings, Extraction, ModelInfo, Selection
from polyseme.corpus import Corpus, Skipped, digest, targets_digest
from polyseme_flows.services import Services
from polyseme_flows.steps.aligning import flag_warnings, require_aligned
from polyseme_flows.steps.labelled import used_labels


class Embedded(NamedTuple):
    """One model's vectors of one corpus. They stay in the store."""

    model: ModelInfo
    extraction: Extraction
    #: A hash of the texts, spans and labels, whichever form of file they came in.
    data: str
    #: One for each example.
    alignments: list[Alignment]
    #: The examples that this model could not align. The reader's own are in the corpus.
    skipped: list[Skipped]
    warnings: list[str]

    @property
    def selection(self) -> Selection:
        """What a request to the analyzer names these vectors by."""
        return self.extraction.selection


def embed_corpus(
    services: Services, corpus: Corpus, settings: EmbedSettings, strict: bool = False
) -> Embedded:
    """Store a vector for each target at each layer, unless the store already has them.

    A target that the model has no tokens for is listed in ``skipped``. If that is every target
    or, with ``strict``, any, an ``InputError`` is raised before any pass through the model.
    """
    embedder, model = services.embedder, settings.model
    settings = replace(settings, mask_token=settings.mask_token or corpus.mask_token)
    # Unless every target must be aligned, one is proof enough.
    if strict or all(first.reason for first in embedder.align(corpus.examples[:1], settings)):
        require_aligned(corpus, embedder.align(corpus.examples, settings), model, strict)
    name, within = embedder.upload(corpus.examples), {}
    if corpus.whole:
        within["within"] = targets_digest(corpus.whole)
    extraction = embedder.extract(name, settings, services.on_progress, **within)
    alignments = embedder.read_alignments(extraction.info.name)
    skipped = require_aligned(corpus, alignments, model)
    warnings = flag_warnings(alignments, model)
    info = embedder.describe(model)
    labels = digest(zip(used_labels(corpus), (e.sentence for e in corpus.examples), strict=True))
    data = digest([extraction.info.targets_digest, labels])
    return Embedded(info, extraction, data, alignments, skipped, [*extraction.warnings, *warnings])
