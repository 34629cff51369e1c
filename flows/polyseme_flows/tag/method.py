"""The method of tagging."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from polyseme.activations import EmbedSettings
from polyseme.corpus import Corpus, digest
from polyseme.files import file_digest
from polyseme.readers.wordnet import entry_of
from polyseme.results import skipped_table
from polyseme.results.target_rows import describe_rows, flatten_rows, making_room
from polyseme_analyzer.tagging.applying import apply_tagger
from polyseme_analyzer.tagging.saved import SavedTagger
from polyseme_flows.services import Services
from polyseme_flows.steps import Embedded, embed_corpus, sign
from polyseme_flows.steps.models import pinned_model
from polyseme_flows.steps.predictions import beside
from polyseme_flows.study import Outcome
from polyseme_flows.tag.entries import Entries
from polyseme_flows.tag.finding import state_finding
from polyseme_flows.tag.gold import Gold, read_gold
from polyseme_flows.tag.scoring import judge, score_tables
from polyseme_flows.tag.settings import TagSettings
from polyseme_flows.tag.targets import Targets, read_targets

_PLACES = ["text", "spans", "surface", "start", "end", "line"]
_UNSHOWN = ["tokens", "flags", "window_start", "window_end", "doubts"]


class Prepared(NamedTuple):
    tagger: SavedTagger
    embedding: EmbedSettings
    targets: Targets
    gold: Gold


def prepare(settings: TagSettings, services: Services) -> Prepared:
    tagger = SavedTagger.read(Path(settings.tagger).expanduser())
    targets = read_targets(settings, Entries(tagger.lexicon))
    gold = read_gold(settings.gold, targets.corpus)
    model = settings.model or pinned_model(tagger.info.model)
    embedding = replace(tagger.info.settings, model=model)
    tagger.info.require(services.embedder.describe(model), embedding)
    return Prepared(tagger, embedding, targets, gold)


def method(settings: TagSettings, services: Services) -> Outcome:
    tagger, embedding, (corpus, entries), gold = prepare(settings, services)
    vectors = embed_corpus(services, corpus, embedding, settings.reading.strict)
    entries = [own for own, at in zip(entries, vectors.alignments, strict=True) if not at.reason]
    stored, layers = vectors.selection.activation_set, embedding.layers
    mean = sum(services.embedder.read_layer(stored, layer) for layer in layers) / len(layers)
    answers = apply_tagger(tagger, np.asarray(mean), entries)

    lexicon = tagger.lexicon
    chosen = answers["sense_key"].map(entry_of)
    answers = answers.assign(lemma=chosen.str[:-2], pos=chosen.str[-1])
    tags = _beside_input(answers, corpus, vectors)
    counts = tags["supersense"].value_counts().rename("n").reset_index()
    tables = {"tags": tags, "supersenses": counts.assign(share=counts["n"] / len(tags))}
    if gold:
        # With no part of speech given, the baseline takes the one that is most often tagged.
        firsts = (lexicon.first_sense(max(own, key=lexicon.frequency)) for own in entries)
        answers = answers.assign(row=tags["row"], first_sense=[lexicon.keys[n] for n in firsts])
        judged = judge(answers, gold)
        tables |= score_tables(judged)
        keys = {row: " ".join(sorted(own)) for row, own in gold.items()}
        tables["tags"] = making_room(tags, ["gold"]).assign(gold=tags["row"].map(keys).fillna(""))

    warnings = [*corpus.warnings, *vectors.warnings, *_cautions(tagger, corpus, gold)]
    parts = {"tagger": file_digest(Path(settings.tagger).expanduser())[:10]}
    if gold:
        parts["gold"] = digest((row, sorted(own)) for row, own in gold.items())[:10]
    skipped = skipped_table(sorted([*corpus.skipped, *vectors.skipped]))
    return Outcome(
        state_finding(tables), tables, skipped, warnings, sign("tag", [vectors], **parts)
    )


def _beside_input(answers: pd.DataFrame, corpus: Corpus, vectors: Embedded) -> pd.DataFrame:
    """With the columns by which a reader knows polyseme's own rows, and finds their targets."""
    rows = flatten_rows(describe_rows(corpus, vectors.alignments))
    ours = pd.concat([rows[["row"]], answers, rows[_PLACES]], axis=1)
    return beside(ours, rows.drop(columns=["row", *_PLACES, *_UNSHOWN], errors="ignore"))


def _cautions(tagger: SavedTagger, corpus: Corpus, gold: Gold) -> list[str]:
    cautions = []
    if corpus.reading.get("format") == "SemCor":
        documents = {example.labels["document"] for example in corpus.examples}
        cautions.append(
            f"the tagger learned from {len(documents & set(tagger.info.documents))} of these "
            f"{len(documents)} documents, and it and the first sense use counts from all of "
            "SemCor, so these scores say nothing of other text. `polyseme senses --tagger` tests "
            "on SemCor fairly"
        )
    if gold:
        known = set(tagger.lexicon.keys)
        if lost := [own for own in gold.values() if known.isdisjoint(own)]:
            cautions.append(
                f"{len(lost):,} of {len(gold):,} right answers are no sense keys of WordNet 3.0, "
                f"such as {min(lost[0])}, and so count as errors"
            )
    return cautions
