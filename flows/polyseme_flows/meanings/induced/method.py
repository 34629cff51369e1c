"""The method of the study where the senses are to be found."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from polyseme.corpus import Corpus
from polyseme.errors import InputError
from polyseme.readers import read_corpus
from polyseme.readers.labels import label_key
from polyseme.results import skipped_table
from polyseme_analyzer.induction import INDUCTION
from polyseme_analyzer.induction.requests import LEAST_USES, InductionRequest
from polyseme_flows.meanings.induced.finding import doubts, state_finding
from polyseme_flows.meanings.settings import MeaningsSettings
from polyseme_flows.services import Services
from polyseme_flows.steps import check_models, embed_corpus, sign, stack_models
from polyseme_flows.steps.labelled import concordance
from polyseme_flows.steps.predictions import with_own_columns
from polyseme_flows.steps.words import WORD, with_words, word_column
from polyseme_flows.study import Outcome

_TYPICAL = 3


class Uses(NamedTuple):
    read: Corpus
    #: With each use's word.
    labelled: Corpus
    group: str


def prepare(settings: MeaningsSettings, services: Services) -> Uses:
    read, group = read_corpus(settings.corpus, settings.reading), label_key(settings.group)
    (labelled,) = with_words([read], settings.word, [group])
    ((word, count),) = Counter(e.labels[WORD] for e in labelled.examples).most_common(1)
    if count < 2 * LEAST_USES:
        raise InputError(
            f"{read.source}: finding senses needs {2 * LEAST_USES} uses of a word, and the "
            f"commonest, {word!r}, has {count}. If one word has several forms, --word names a "
            "column that says which word each row is a use of"
        )
    services.check_shared_store()
    check_models(services, settings.models, settings.layers)
    return Uses(read, labelled, group)


def method(settings: MeaningsSettings, services: Services) -> Outcome:
    read, labelled, group = prepare(settings, services)
    embedded = {
        model: embed_corpus(services, labelled, settings.embedding(model), settings.reading.strict)
        for model in settings.models
    }
    by_model = {}
    for model, vectors in embedded.items():
        selection = vectors.selection
        request = InductionRequest(selection, WORD, group, settings.seed, settings.induction)
        found = services.analyzer.run(INDUCTION, request, services.on_progress).tables
        uses = found["clusters"]
        examples = [read.examples[number] for number in uses["example"]]
        uses = concordance(examples).join(uses.drop(columns="example"))
        first = ["row", "word", "layer", "cluster"]
        uses = uses[[*first, *uses.columns.drop(first)]]
        by_model[model] = found | {
            "clusters": with_own_columns(uses, read, examples),
            "typical": _typical(uses),
        }

    tables, every = stack_models(by_model), list(embedded.values())
    skipped = [*read.skipped, *(row for vectors in every for row in vectors.skipped)]
    warnings = [*read.warnings, *(warning for vectors in every for warning in vectors.warnings)]
    warnings += [*_unused_senses(read), *doubts(tables["word_clusters"], every)]
    signature = sign(
        "meanings",
        every,
        layers="+".join(str(max(vectors.selection.layers)) for vectors in every),
        sense="induced",
        word=word_column(read, settings.word) or "target",
        group=group or "text",
        separation=settings.induction.separation,
        seed=settings.seed,
    )
    finding = state_finding(tables["word_clusters"])
    return Outcome(finding, tables, skipped_table(skipped), warnings, signature)


def _typical(uses: pd.DataFrame) -> pd.DataFrame:
    """Of each cluster, the uses that are most like its others, and no sentence twice."""
    ranked = uses.sort_values(["word", "cluster", "typicality"], ascending=[True, True, False])
    distinct = ranked.drop_duplicates(["word", "cluster", "left", "target", "right"])
    best = distinct.groupby(["word", "cluster"]).head(_TYPICAL).reset_index(drop=True)
    return best[["word", "cluster", "typicality", "row", "line", "left", "target", "right"]]


def _unused_senses(corpus: Corpus) -> Iterator[str]:
    if "sense" in corpus.label_names:
        yield "the column 'sense' did not shape the clusters: --sense sense tests those senses"
