"""The method of the study of patching."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from polyseme.activations import ModelInfo, format_layers
from polyseme.corpus import Corpus, Skipped, digest, targets_digest
from polyseme.readers.parts import filtered_columns
from polyseme.readers.patch_pairs import read_patch_pairs
from polyseme.readers.rows import require_usable
from polyseme.requests.patching import SITES, PatchPairs, PlacePairs, SiteMeans, Subspace
from polyseme.results import skipped_table
from polyseme_analyzer.resampling import generator
from polyseme_flows.patch.finding import cautions, state_finding
from polyseme_flows.patch.pairs import Pair, as_examples, group, pairs_of, with_unrelated
from polyseme_flows.patch.settings import DEFAULT_MODEL, PatchSettings
from polyseme_flows.patch.subspace import Probe, read_probe
from polyseme_flows.patch.tables import pair_table, probe_table, tabulate
from polyseme_flows.services import Services
from polyseme_flows.steps import stack_models
from polyseme_flows.steps.aligning import skip
from polyseme_flows.steps.heads import check_heads
from polyseme_flows.steps.models import pinned_model
from polyseme_flows.steps.signatures import model_version, signature
from polyseme_flows.study import Outcome


class Prepared(NamedTuple):
    corpus: Corpus
    probe: Probe | None
    models: dict[str, ModelInfo]
    #: Those that every model can take, so that their figures compare, and each model's tokens.
    pairs: list[Pair]
    placed: dict[str, pd.DataFrame]
    skipped: list[Skipped]


def rows(settings: PatchSettings) -> pd.DataFrame:
    return filtered_columns(read_patch_pairs(settings.pairs, settings.reading, settings.group))


def prepare(settings: PatchSettings, services: Services) -> Prepared:
    corpus = read_patch_pairs(settings.pairs, settings.reading, settings.group)
    probe = read_probe(settings.probe) if settings.probe else None
    names = settings.models or [pinned_model(probe.info.model) if probe else DEFAULT_MODEL]
    models = check_heads(services, names, settings.window)
    for model in models.values():
        model.resolve_layers(settings.layers)
        if probe:
            probe.require(model, settings)

    pairs, placed, failed = pairs_of(corpus), {}, dict[int, Skipped]()
    name = services.embedder.upload(as_examples(pairs))
    for model_name in models:
        request = PlacePairs(**_asking(settings, probe, model_name, name))
        placed[model_name] = services.embedder.predict(request).tables["placed"]
        for number, reason in enumerate(placed[model_name]["reason"]):
            if reason:
                failed.setdefault(number, skip(pairs[number].base, f"{reason} ({model_name})"))
    kept = [number for number in range(len(pairs)) if number not in failed]
    skipped = sorted([*corpus.skipped, *failed.values()])
    require_usable(corpus.source, len(kept), skipped, settings.reading.strict)
    placed = {model: own.iloc[kept].reset_index(drop=True) for model, own in placed.items()}
    return Prepared(corpus, probe, models, [pairs[n] for n in kept], placed, skipped)


def method(settings: PatchSettings, services: Services) -> Outcome:
    prepared = corpus, probe, models, pairs, placed, skipped = prepare(settings, services)
    groups = group(pairs)
    flags = zip(*(own["flags"] for own in placed.values()), strict=True)
    whole = ["windowed" not in " ".join(own) for own in flags]
    pairs = with_unrelated(pairs, groups, whole, generator(settings.seed, "unrelated"))
    name, of_models = services.embedder.upload(as_examples(pairs)), {}
    for model in models:
        asking, layers, subspace = _asking(settings, probe, model, name), settings.layers, None
        if probe:
            layers, subspace = (probe.info.layer,), _subspace(probe, settings, asking, services)
        request = PatchPairs(**asking, layers=layers, seed=settings.seed, subspace=subspace)
        found = services.embedder.predict(request, services.on_progress).tables
        listed = pair_table(pairs, groups, placed[model], found["pairs"], probe)
        own = tabulate(listed, found["patches"], corpus, pairs)
        if probe:
            own["probe"] = probe_table(probe, settings.draws)
        # The commit that a probe pins is left to the signature.
        of_models[probe.info.model.name if probe and not settings.models else model] = own

    tables = stack_models(of_models)
    warnings = [*corpus.warnings, *cautions(tables)]
    signed = signature("patch", **dict(_choices(settings, prepared, groups.tolist())))
    return Outcome(state_finding(tables), tables, skipped_table(skipped), warnings, signed)


def _asking(
    settings: PatchSettings, probe: Probe | None, model: str, corpus: str
) -> dict[str, Any]:
    """What all requests share."""
    start = (probe.info.settings if probe else settings).start_token
    own = {"window": settings.window, "precision": settings.precision, "start_token": start}
    return {"model": model, "corpus": corpus, **own}


def _subspace(
    probe: Probe, settings: PatchSettings, asking: dict[str, Any], services: Services
) -> Subspace:
    request = SiteMeans(**asking, layer=probe.info.layer)
    means = services.embedder.predict(request, services.on_progress).tables["means"]
    basis = tuple(map(tuple, probe.basis.astype("float32").tolist()))
    return Subspace(basis, tuple(tuple(means[site].tolist()) for site in SITES), settings.draws)


def _choices(
    settings: PatchSettings, prepared: Prepared, groups: list[int]
) -> Iterator[tuple[str, object]]:
    probe, models, examples = prepared.probe, prepared.models.values(), as_examples(prepared.pairs)
    layers = (probe.info.layer,) if probe else settings.layers
    yield "model", "+".join(map(model_version, models))
    yield "layers", "+".join(dict.fromkeys(format_layers(m.resolve_layers(layers)) for m in models))
    if _asking(settings, probe, "", "")["start_token"] and any(m.start_token for m in models):
        yield "start", "yes"
    yield "window", "+".join(dict.fromkeys(str(settings.window or m.max_tokens) for m in models))
    yield "precision", settings.precision
    yield "data", digest([targets_digest(examples), groups, *(e.labels for e in examples)])[:10]
    yield "group", settings.group or "text"
    if probe:
        yield "probe", probe.digest[:10]
        yield "draws", settings.draws
    yield "seed", settings.seed
