"""The method of the relatedness study."""

from collections.abc import Sequence

import pandas as pd

from polyseme.readers.labels import label_key
from polyseme_analyzer.relatedness import RELATEDNESS
from polyseme_analyzer.relatedness.requests import RelatednessRequest
from polyseme_flows.relatedness import tables as tabled
from polyseme_flows.relatedness.baselines import BASELINES, MAJORITY
from polyseme_flows.relatedness.files import RATING, Rated, read_files
from polyseme_flows.relatedness.finding import cautions, state_finding
from polyseme_flows.relatedness.settings import RelatednessSettings
from polyseme_flows.services import Services
from polyseme_flows.steps import check_models, embed_corpus, sign
from polyseme_flows.steps.tables import skipped_by_file
from polyseme_flows.steps.words import WORD
from polyseme_flows.study import Outcome


def prepare(settings: RelatednessSettings, services: Services) -> list[Rated]:
    services.check_shared_store()
    check_models(services, settings.models, settings.layers)
    return read_files(settings, services.embedder)


def method(settings: RelatednessSettings, services: Services) -> Outcome:
    files = prepare(settings, services)
    asked = [settings.embedding(m, layers=_with_control(settings.layers)) for m in settings.models]
    embedded = [[embed_corpus(services, file.corpus, own) for own in asked] for file in files]
    pairs, *test = (tuple(vectors.selection for vectors in own) for own in embedded)
    baselines = tuple(name for name in BASELINES if name != MAJORITY or len(files[0].means) == 2)
    request = RelatednessRequest(
        pairs, RATING, WORD, baselines, test[0] if test else (), settings.seed
    )
    found = services.analyzer.run(RELATEDNESS, request, services.on_progress)

    tables = {name: _named(table, settings.models) for name, table in found.tables.items()}
    of_one_rater = [settings.rater, *settings.rating] if settings.rater else []
    tables |= tabled.by_input(tables, files[-1], set(map(label_key, of_one_rater)))

    every = [vectors for own in embedded for vectors in own]
    warnings = [warning for file in files for warning in file.corpus.warnings]
    warnings += [warning for vectors in every for warning in vectors.warnings]
    warnings += [*found.warnings, *cautions(tables)]
    names = ("train", "test") if test else ("corpus",)
    skipped = skipped_by_file(zip(names, (file.corpus.skipped for file in files), strict=True))
    signature = sign(
        "relatedness",
        every,
        rating="+".join(settings.rating),
        split="test" if test else "words",
        seed=settings.seed,
    )
    return Outcome(state_finding(tables, bool(test)), tables, skipped, warnings, signature)


def _with_control(layers: tuple[int, ...]) -> tuple[int, ...]:
    """No layers stand for all."""
    return (0, *layers) if layers and 0 not in layers else layers


def _named(table: pd.DataFrame, models: Sequence[str]) -> pd.DataFrame:
    """Models go by their names, and baselines by their labels in lower case."""
    named = {
        str(column): ["" if pd.isna(number) else models[number] for number in numbers]
        for column, numbers in table.filter(["model", "minus_model"]).items()
    }
    lowered = table.filter(["baseline", "minus_similarity"])
    return table.assign(**named, **{str(name): own.str.lower() for name, own in lowered.items()})
