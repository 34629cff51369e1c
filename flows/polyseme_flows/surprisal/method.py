"""The method of the study of surprisal."""

import math
from bisect import bisect_right
from functools import cache, lru_cache
from typing import NamedTuple

import pandas as pd

from polyseme.activations import Alignment, ModelInfo
from polyseme.corpus import Corpus, digest, targets_digest
from polyseme.readers import read_corpus
from polyseme.readers.labels import label_key
from polyseme.readers.rows import require_usable
from polyseme.readers.words import spaced_words
from polyseme.requests.prediction import Score
from polyseme.results import skipped_table
from polyseme_flows.services import Services
from polyseme_flows.steps import signature, stack_models
from polyseme_flows.steps.aligning import flag_warnings, require_aligned, unaligned_by_any
from polyseme_flows.steps.heads import check_heads, head_kinds, model_parts
from polyseme_flows.steps.labelled import concordance
from polyseme_flows.steps.predictions import with_own_columns
from polyseme_flows.study import Outcome
from polyseme_flows.surprisal import contrasts
from polyseme_flows.surprisal.design import Design, read_design
from polyseme_flows.surprisal.finding import cautions, state_finding
from polyseme_flows.surprisal.settings import SurprisalSettings

#: What the report quotes: the first texts, so far, and the most and least expected targets.
_TEXTS, _CHARACTERS, _EXTREMES = 48, 1500, 15
_COLUMNS = ["row", "bits", "bits_corrected", "target", "position", "n_tokens", "tokens", "flags"]
_PLACES = ["start", "end", "text_id", "line"]


class Prepared(NamedTuple):
    corpus: Corpus
    design: Design
    models: dict[str, ModelInfo]


def prepare(settings: SurprisalSettings, services: Services) -> Prepared:
    corpus = read_corpus(settings.corpus, settings.reading)
    design = read_design(corpus, settings)
    return Prepared(corpus, design, check_heads(services, settings.models, settings.window))


def method(settings: SurprisalSettings, services: Services) -> Outcome:
    prepared = corpus, design, models = prepare(settings, services)
    stored, strict = services.embedder.upload(corpus.examples), settings.reading.strict
    scores, alignments, unscored, warnings = {}, {}, [], [*corpus.warnings, *design.warnings]
    for model in models:
        request = Score(
            model=model,
            corpus=stored,
            window=settings.window,
            precision=settings.precision,
            start_token=settings.start_token,
            corrected=True,
        )
        found = services.embedder.predict(request, services.on_progress)
        scores[model] = found.tables["scores"]
        alignments[model] = _alignments(scores[model])
        unscored += require_aligned(corpus, alignments[model], model, strict)
        warnings += [*found.warnings, *flag_warnings(alignments[model], model)]

    targets = design.rows.join(_targets(corpus))
    targets = targets.drop(index=list(unaligned_by_any(alignments.values())))
    require_usable(corpus.source, int((targets["condition"] != "").sum()), unscored, strict)
    tables = stack_models(
        {model: _tables(_in_bits(targets, scores[model]), prepared, settings) for model in models}
    )
    tables["means"]["kind"] = tables["means"]["model"].map(head_kinds(models))
    tables["texts"] = _first_texts(targets, corpus)
    skipped = skipped_table(sorted([*corpus.skipped, *unscored]))
    warnings += cautions(tables, settings)
    return Outcome(state_finding(tables), tables, skipped, warnings, _sign(prepared, settings))


def _alignments(scores: pd.DataFrame) -> list[Alignment]:
    shared = cache(lambda flags, reason: Alignment(flags=tuple(flags.split()), reason=reason))
    return list(map(shared, scores["flags"], scores["reason"]))


def _targets(corpus: Corpus) -> pd.DataFrame:
    """``position`` counts words as ``--index-column`` does: from 0, between plain spaces."""
    ends = lru_cache(maxsize=1)(lambda text: [word.end for word in spaced_words(text)])
    rows = (
        (e.row, e.line, e.surface, *e.extent, bisect_right(ends(e.text), e.extent.start))
        for e in corpus.examples
    )
    return pd.DataFrame(rows, columns=["row", "line", "target", "start", "end", "position"])


def _in_bits(targets: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    bits = scores[["log_probability", "corrected"]].set_axis(["bits", "bits_corrected"], axis=1)
    # Rounding can take a certain word just below 0.
    return targets.join((bits / -math.log(2)).clip(lower=0).abs()).join(
        scores[["n_tokens", "tokens", "flags"]]
    )


def _tables(
    rows: pd.DataFrame, prepared: Prepared, settings: SurprisalSettings
) -> dict[str, pd.DataFrame]:
    corpus, conditions = prepared.corpus, prepared.design.conditions
    examples = (corpus.examples[number] for number in rows.index)
    ranked = rows["bits"].sort_values(ascending=False, kind="stable")
    extremes = rows.loc[ranked.index[:_EXTREMES].union(ranked.index[-_EXTREMES:], sort=False)]
    quoted = concordance(corpus.examples[number] for number in extremes.index)
    tables = {
        "surprisal": with_own_columns(rows[_COLUMNS + _PLACES], corpus, examples),
        "means": contrasts.means(rows, conditions),
        "extremes": quoted.join(extremes[["bits", "condition"]].reset_index(drop=True)),
    }
    if settings.reading.by:
        tables["contrasts"] = contrasts.contrasts(rows, conditions)
    if settings.group:
        tables["items"] = contrasts.items(rows)
    return tables


def _first_texts(targets: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    first = targets.drop_duplicates("text_id").head(_TEXTS)[["text_id", "line"]]
    texts = (corpus.examples[number].text for number in first.index)
    cut = [text[:_CHARACTERS] + "…" * (len(text) > _CHARACTERS) for text in texts]
    return first.assign(text=cut).reset_index(drop=True)


def _sign(prepared: Prepared, settings: SurprisalSettings) -> str:
    corpus, design, models = prepared
    labels = (design.rows[name].tolist() for name in ("condition", "group"))
    return signature(
        "surprisal",
        **model_parts(models, settings.start_token),
        window="+".join({str(settings.window or own.max_tokens): 0 for own in models.values()}),
        precision=settings.precision,
        group=label_key(settings.group) or "text",
        data=digest([targets_digest(corpus.examples), *labels])[:10],
    )
