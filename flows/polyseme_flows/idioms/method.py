"""The method of the idiom study."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import pandas as pd

from polyseme.activations import EmbedSettings, Selection
from polyseme.corpus import Corpus, Example, Span
from polyseme.readers.labels import label_key
from polyseme.readers.rows import refuse_skipped
from polyseme.results import skipped_table
from polyseme_analyzer.contrast import COHESION, SEPARABILITY, SIMILARITY
from polyseme_analyzer.contrast.differences import paired_differences
from polyseme_analyzer.contrast.requests import Contrast
from polyseme_flows.idioms.finding import state_finding
from polyseme_flows.idioms.locating import by_characters, by_tokens
from polyseme_flows.idioms.selection import Selected, paired_expressions, select
from polyseme_flows.idioms.settings import IdiomSettings
from polyseme_flows.services import Services
from polyseme_flows.steps import check_models, embed_corpus, sign, stack_models
from polyseme_flows.steps.labelled import used_labels
from polyseme_flows.steps.predictions import with_own_columns
from polyseme_flows.study import Outcome


def prepare(
    settings: IdiomSettings, services: Services
) -> tuple[Selected, Contrast, dict[str, Corpus]]:
    """The rows, the question to ask of their vectors, and the words that each model embeds."""
    selected = select(settings)
    contrast = Contrast(
        Selection("", "", ()),
        selected.usages,
        settings.protocol,
        settings.resamples,
        settings.seed,
        group="group" if label_key(settings.group) else "",
    )
    services.check_shared_store()
    check_models(services, settings.models, settings.layers)
    if settings.protocol == "standard":
        return selected, contrast, dict.fromkeys(settings.models, by_characters(selected))
    words = {model: by_tokens(selected, services.embedder, model) for model in settings.models}
    for corpus in words.values():
        if settings.reading.strict or not corpus.examples:
            refuse_skipped(corpus.source, corpus.skipped)
        paired_expressions(corpus.source, corpus.examples, selected.usages)
    return selected, contrast, words


def method(settings: IdiomSettings, services: Services) -> Outcome:
    selected, contrast, words = prepare(settings, services)
    analyzer, skipped, warnings = services.analyzer, [*selected.skipped], [*selected.warnings]
    embedded, by_model = [], {}
    for model, corpus in words.items():
        vectors = embed_corpus(
            services, corpus, _embed_settings(settings, model, services), settings.reading.strict
        )
        request = replace(contrast, selection=vectors.selection)
        findings = [
            analyzer.run(analysis, request, services.on_progress)
            for analysis in (SIMILARITY, SEPARABILITY, COHESION)
        ]
        embedded.append(vectors)
        by_model[model] = {name: t for found in findings for name, t in found.tables.items()}
        skipped += [*corpus.skipped, *vectors.skipped]
        warnings += [*vectors.warnings, *(w for found in findings for w in found.warnings)]

    tables = stack_models(by_model)
    tables["differences"] = paired_differences(tables)
    sentences = _sentences(words.values())
    origins = (selected.origins[name] for name in sentences["occurrence"])
    tables["sentences"] = with_own_columns(sentences, selected.corpus, origins)
    tables["usages"] = _usage_counts(tables["sentences"], selected.usages)
    tables["left_out"] = skipped_table(selected.left_out)
    signature = sign(
        "idioms",
        embedded,
        protocol=settings.protocol,
        group=label_key(settings.group) or "text",
        usages=",".join(selected.usages),
        split="leave-one-out",
        resamples=settings.resamples,
        seed=settings.seed,
    )
    finding = state_finding(tables, selected.usages)
    return Outcome(finding, tables, skipped_table(skipped), warnings, signature)


def _embed_settings(settings: IdiomSettings, model: str, services: Services) -> EmbedSettings:
    layers = services.embedder.describe(model).resolve_layers(settings.layers)
    return settings.embedding(
        model,
        layers=layers,
        special_tokens=settings.protocol == "standard",
        token_sums=True,
        token_layers=layers[-1:],
        mask_token=settings.reading.mask_token,
    )


def _sentences(corpora: Iterable[Corpus]) -> pd.DataFrame:
    """Each occurrence in its sentence, which ``start`` and ``end`` count from."""
    words: dict[str, list[Example]] = {}
    for corpus in corpora:
        own: dict[str, list[Example]] = {}
        for word, labels in zip(corpus.examples, used_labels(corpus), strict=True):
            own.setdefault(labels["occurrence"], []).append(replace(word, labels=labels))
        words = own | words
    rows = []
    for first, *others in words.values():
        start, end = first.sentence or Span(0, len(first.text))
        rows.append(
            {
                **first.labels,
                "row": first.row,
                "line": first.line,
                "sentence": first.text[start:end],
                "start": first.extent.start - start,
                "end": [first, *others][-1].extent.end - start,
            }
        )
    return pd.DataFrame(rows).sort_values("row", kind="stable", ignore_index=True)


def _usage_counts(sentences: pd.DataFrame, usages: Sequence[str]) -> pd.DataFrame:
    """Which usage the other tables call first, and which second."""
    counts = [int((sentences["usage"] == usage).sum()) for usage in usages]
    return pd.DataFrame({"order": ["first", "second"], "usage": list(usages), "n": counts})
