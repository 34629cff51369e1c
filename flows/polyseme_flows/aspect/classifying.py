"""Label new targets with a fine-tuned checkpoint."""

from dataclasses import replace

import pandas as pd

from polyseme.corpus import Corpus, Span
from polyseme.errors import InputError
from polyseme.readers import ReadOptions, read_corpus, read_sentences
from polyseme.requests.tuning import Classification
from polyseme.settings.functions import flattened
from polyseme_flows.commands.labelling import Checkpoint
from polyseme_flows.progress_bars import progress_bars
from polyseme_flows.services import embedder_at
from polyseme_flows.settings import Endpoints, Targets, Undivided
from polyseme_flows.steps.aligning import flag_warnings, require_aligned
from polyseme_flows.steps.predictions import beside_input, likeliest


@flattened
def classify(
    checkpoint: Checkpoint, corpus: Targets, *, reading: Undivided, endpoints: Endpoints
) -> pd.DataFrame:
    """The corpus's targets in input order, each with its ``predicted`` label and ``probability``.

    A row that cannot be used has a ``reason`` in their place.
    """
    if reading.mask_token:
        raise InputError(
            "a checkpoint was trained to read a mask as text, so takes no --mask-token"
        )
    name, embedder = checkpoint, embedder_at(endpoints)
    marked = embedder.get_checkpoint(name).marking != "none"
    targets = (read_corpus if marked else _read_unmarked)(corpus, reading)
    with progress_bars() as show:
        answer = embedder.classify(Classification(name, embedder.upload(targets.examples)), show)
    skipped = require_aligned(targets, answer.alignments, name, reading.strict)
    warnings = flag_warnings(answer.alignments, name) if marked else []
    texts = (example.text for example in targets.examples)
    warnings += embedder.describe(name).mask_warnings(texts, as_mask=False)
    found = likeliest(answer).reset_index(drop=True)
    return beside_input(targets, answer.alignments, found, skipped, warnings)


def _read_unmarked(source: str | pd.DataFrame, reading: ReadOptions) -> Corpus:
    """An unmarked model needs no targets. Without them, its window starts at the first word."""
    try:
        return read_corpus(source, reading)
    except InputError:
        if reading.strict and _has_targets(source, reading):
            raise
    corpus = read_sentences(source, reading)
    examples = []
    for example in corpus.examples:
        start, word = example.extent.start, example.surface.split()[0]
        examples.append(replace(example, spans=(Span(start, start + len(word[:20])),)))
    return replace(corpus, examples=examples)


def _has_targets(source: str | pd.DataFrame, reading: ReadOptions) -> bool:
    try:
        return bool(read_corpus(source, replace(reading, strict=False)))
    except InputError:
        return False
