"""The method of the study of substitutes."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import pandas as pd

from polyseme.activations import ModelInfo
from polyseme.corpus import Corpus, Skipped, digest, targets_digest
from polyseme.errors import InputError
from polyseme.readers import read_corpus
from polyseme.readers.labels import label_key
from polyseme.readers.rows import require_usable
from polyseme.results import skipped_table
from polyseme_analyzer.meanings.requests import MeaningsOptions
from polyseme_analyzer.meanings.uses import Word, gather
from polyseme_flows.services import Services
from polyseme_flows.steps import signature, stack_models
from polyseme_flows.steps.aligning import skip
from polyseme_flows.steps.heads import check_heads, head_kinds, model_parts
from polyseme_flows.steps.labelled import used_labels
from polyseme_flows.steps.predictions import with_own_columns
from polyseme_flows.steps.substitutes import Substitutes, top_words
from polyseme_flows.steps.words import WORD, with_words
from polyseme_flows.study import Outcome
from polyseme_flows.substitutes.finding import cautions, state_finding, unscored_words
from polyseme_flows.substitutes.separation import separate
from polyseme_flows.substitutes.settings import SubstitutesSettings
from polyseme_flows.substitutes.tables import summary_table, typical_table, uses_table


class Prepared(NamedTuple):
    read: Corpus
    #: With each use's word.
    corpus: Corpus
    labels: MeaningsOptions
    models: dict[str, ModelInfo]


def prepare(settings: SubstitutesSettings, services: Services) -> Prepared:
    read = read_corpus(settings.corpus, settings.reading)
    sense = label_key(settings.sense) or "sense" * ("sense" in read.label_names)
    labels = MeaningsOptions(WORD, sense, label_key(settings.group))
    (corpus,) = with_words([read], settings.word, [sense, labels.group])
    return Prepared(read, corpus, labels, check_heads(services, settings.models))


def method(settings: SubstitutesSettings, services: Services) -> Outcome:
    prepared = read, corpus, labels, models = prepare(settings, services)
    choices = {name: getattr(settings, name) for name in ("top", "start_token", "precision")}
    found = {
        model: top_words(services.embedder, corpus.examples, model, services.on_progress, **choices)
        for model in models
    }
    # A use that one model cannot fill is kept from all, so that their figures compare.
    skipped = {(m, n): why for m, own in found.items() for n, why in _unfilled(corpus, own, m)}
    lost = {number for _, number in skipped}
    usable = len(corpus.examples) - len(lost)
    require_usable(corpus.source, usable, [*skipped.values()], settings.reading.strict)
    words, notes = _with_senses(corpus, labels, lost)

    tables = stack_models(
        {m: _tables(own, prepared, words, lost, settings, services) for m, own in found.items()}
    )
    kinds = list(head_kinds(models).values())
    tables["summary"] = tables["summary"].assign(top=settings.top, kind=kinds)
    warnings = [*corpus.warnings, *(w for own in found.values() for w in own.warnings), *notes]
    warnings += cautions(tables, found, settings.shuffles)
    tested = {"shuffles": settings.shuffles or "default", "seed": settings.seed}
    signed = signature(
        "substitutes",
        **model_parts(models, settings.start_token),
        precision=settings.precision,
        top=settings.top,
        sense=labels.sense or "none",
        group=labels.group or "text",
        **(tested if words else {}),
        data=digest([targets_digest(corpus.examples), *used_labels(corpus)])[:10],
    )
    left_out = skipped_table([*read.skipped, *skipped.values()])
    return Outcome(state_finding(tables), tables, left_out, warnings, signed)


def _unfilled(corpus: Corpus, found: Substitutes, model: str) -> list[tuple[int, Skipped]]:
    return [
        (number, skip(corpus.examples[number], f"{reason} ({model})"))
        for number, reason in enumerate(found.targets["reason"])
        if reason
    ]


def _with_senses(
    corpus: Corpus, labels: MeaningsOptions, lost: Collection[int]
) -> tuple[list[Word], list[str]]:
    """The words, if the senses of any can be compared. Otherwise the lists are still of use."""
    if not labels.sense:
        return [], []
    try:
        words = gather(corpus.examples, [], labels, lost)
    except InputError as error:
        return [], [f"the senses are not tested: {error}"]
    return words, list(unscored_words(words, len(corpus.examples) - len(lost), labels.group))


def _tables(
    found: Substitutes,
    prepared: Prepared,
    words: Sequence[Word],
    lost: Collection[int],
    settings: SubstitutesSettings,
    services: Services,
) -> dict[str, pd.DataFrame]:
    examples, labels = prepared.corpus.examples, prepared.labels
    uses = uses_table(examples, found, labels.sense).drop(index=list(lost))
    listed = found.words[~found.words["example"].isin(lost)].reset_index(drop=True)
    tables = {
        "summary": summary_table(uses, examples, labels.group),
        "typical": typical_table(uses, listed),
    }
    if words:
        tables["words"], predicted = separate(
            words, examples, listed, settings.shuffles, settings.seed, services.on_progress
        )
        uses["predicted"] = [predicted.get(number, "") for number in uses.index]
    lists = listed.join(uses[["row", "line", "target", "start"]], on="example")
    lists = lists[["row", "rank", "word", "probability", "target", "start", "line"]]
    uses = uses.astype({"n_tokens": "int64"})
    for name, table, numbers in (
        ("substitutes", lists, listed["example"]),
        ("uses", uses, uses.index),
    ):
        tables[name] = with_own_columns(table, prepared.read, (examples[n] for n in numbers))
    return tables
