"""The method of the study where the senses are given."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import pandas as pd

from polyseme.corpus import Corpus, Skipped
from polyseme.errors import InputError
from polyseme.readers import read_corpus
from polyseme.readers.labels import label_key
from polyseme.readers.rows import refuse_skipped
from polyseme.readers.saved import with_saved
from polyseme_analyzer.meanings import MEANINGS
from polyseme_analyzer.meanings.requests import MeaningsOptions, MeaningsRequest
from polyseme_analyzer.meanings.uses import gather
from polyseme_flows.meanings.given.differences import differences
from polyseme_flows.meanings.given.finding import state_finding
from polyseme_flows.meanings.settings import MeaningsSettings
from polyseme_flows.services import Services
from polyseme_flows.steps import check_models, embed_corpus, sign, stack_models
from polyseme_flows.steps.aligning import skip, unaligned_by_any
from polyseme_flows.steps.labelled import concordance, respelled
from polyseme_flows.steps.predictions import with_own_columns
from polyseme_flows.steps.probed_rows import blanked
from polyseme_flows.steps.tables import skipped_by_file
from polyseme_flows.steps.words import WORD, with_words, word_column
from polyseme_flows.study import Outcome


class Files(NamedTuple):
    """Each list has the corpus and, if there is one, the test file."""

    read: list[Corpus]
    #: With each use's word, and the test file's senses spelled as the corpus spells them.
    labelled: list[Corpus]
    options: MeaningsOptions

    @property
    def names(self) -> Sequence[str]:
        return ("train", "test") if len(self.read) > 1 else ("corpus",)


def prepare(settings: MeaningsSettings, services: Services) -> Files:
    """Sort the uses as the analyzer will, so that bad input fails before any model runs."""
    sense, group, split = map(label_key, (settings.sense, settings.group, settings.split))
    options = MeaningsOptions(
        WORD, sense, group, split, settings.overlap, settings.shuffles, settings.seed
    )
    sources = [settings.corpus, settings.test][: 1 + settings.has_test_file]
    read = [read_corpus(source, settings.reading) for source in sources]
    corpora = with_words(read, settings.word, [sense, group, split])
    if len(corpora) > 1 and not with_saved(settings.corpus, settings.reading)[0].exact_labels:
        corpora[1] = respelled(corpora[1], corpora[0], sense)
    try:
        gather(corpora[0].examples, corpora[1].examples if len(corpora) > 1 else [], options)
    except InputError as error:
        raise InputError(f"{' and '.join(c.source for c in corpora)}: {error}") from error
    for corpus in corpora * settings.reading.strict:
        refuse_skipped(corpus.source, _without_group(corpus, group))
    services.check_shared_store()
    check_models(services, settings.models, settings.layers)
    return Files(read, corpora, options)


def method(settings: MeaningsSettings, services: Services) -> Outcome:
    files = prepare(settings, services)
    embedded = {
        model: [
            embed_corpus(services, corpus, settings.embedding(model), settings.reading.strict)
            for corpus in files.labelled
        ]
        for model in settings.models
    }
    every = list(chain.from_iterable(embedded.values()))
    warnings = [warning for corpus in files.labelled for warning in corpus.warnings]
    warnings += [warning for vectors in every for warning in vectors.warnings]
    warnings += _unused_split(files)

    shared, skipped = [], []
    for corpus, own in zip(files.labelled, zip(*embedded.values(), strict=True), strict=True):
        unaligned = unaligned_by_any(vectors.alignments for vectors in own)
        shared.append(services.embedder.upload(blanked(corpus.examples, unaligned, WORD)))
        rows = [*corpus.skipped, *_without_group(corpus, files.options.group)]
        skipped.append(sorted([*rows, *(row for vectors in own for row in vectors.skipped)]))

    by_model = {}
    for model, sets in embedded.items():
        train, *test = (replace(e.selection, corpus=c) for e, c in zip(sets, shared, strict=True))
        request = MeaningsRequest(train, files.options, *test)
        found = services.analyzer.run(MEANINGS, request, services.on_progress)
        by_model[model] = found.tables
        warnings += found.warnings

    uses = {model: tables.pop("uses") for model, tables in by_model.items()}
    for model, tables in by_model.items():
        tables["predictions"] = _beside_input(uses[model], files)
    tables = stack_models(by_model)
    tested = settings.has_test_file or bool(settings.split)
    tables["differences"] = differences(uses, tested)
    signature = sign(
        "meanings",
        every,
        sense=files.options.sense,
        word=word_column(files.read[0], settings.word) or "target",
        group=files.options.group or "text",
        split=files.options.split or ("test" if tested else "leave-one-out"),
        **({"overlap": settings.overlap} if tested else {}),
        shuffles=settings.shuffles or "default",
        seed=settings.seed,
    )
    left_out = skipped_by_file(zip(files.names, skipped, strict=True))
    return Outcome(state_finding(tables, tested), tables, left_out, warnings, signature)


def _without_group(corpus: Corpus, group: str) -> list[Skipped]:
    blank = (e for e in corpus.examples if group and not e.labels[group].strip())
    return [skip(example, f"it has no {group}") for example in blank]


def _unused_split(files: Files) -> Iterator[str]:
    if len(files.read) == 1 and not files.options.split:
        values = {e.labels.get("split", "") for e in files.read[0].examples}
        if {"train", "test"} <= values:
            yield "the column 'split' is not used: --split split would score its test rows alone"


def _beside_input(uses: pd.DataFrame, files: Files) -> pd.DataFrame:
    parts, start = [], 0
    for name, corpus in zip(files.names, files.read, strict=True):
        own = uses[uses["example"].between(start, start + len(corpus.examples) - 1)]
        examples = [corpus.examples[number - start] for number in own["example"]]
        table = concordance(examples).join(
            own.drop(columns=["example", "group"]).reset_index(drop=True)
        )
        if len(files.read) > 1:
            table.insert(0, "file", name)
        parts.append(with_own_columns(table, corpus, examples))
        start += len(corpus.examples)
    return pd.concat(parts, ignore_index=True)
