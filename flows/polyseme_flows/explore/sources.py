"""From what the command names to stored sets. Vectors that the store lacks are computed first."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from polyseme.activations import DEFAULT_MODEL, EmbedSettings, SetInfo
from polyseme.corpus import Corpus
from polyseme.errors import InputError, NotFoundError
from polyseme.readers import read_corpus
from polyseme.readers.options import DEFAULT_OPTIONS
from polyseme.results import skipped_table
from polyseme_analyzer.mapping import USES
from polyseme_analyzer.mapping.requests import UsesRequest
from polyseme_analyzer.probing.saved import SavedProbe
from polyseme_flows.commands.explore import ExploreSettings
from polyseme_flows.explore.library import Offer, Opened
from polyseme_flows.explore.results import Studied, studied
from polyseme_flows.explore.typed import suits
from polyseme_flows.explore.uses import Uses
from polyseme_flows.services import Services
from polyseme_flows.steps import check_models, embed_corpus
from polyseme_flows.study import announce


def open_sources(sources: Sequence[str], settings: ExploreSettings, services: Services) -> Opened:
    probe = _probe(settings.probe)
    path = Path(sources[0]).expanduser() if sources else None
    is_file = path is not None and path.exists()
    is_result = path is not None and (path.name == "run.json" or (path / "run.json").exists())
    if settings.reading != DEFAULT_OPTIONS and (is_result or not is_file):
        raise InputError("the options for reading go with a corpus. Filter the rest on the page")
    if settings.repeat_text and not is_file and not settings.models:
        raise InputError("a set is shown as it was made: --repeat-text needs a corpus or --model")
    if path is None:
        if settings.models or settings.layers:
            raise InputError("--model and --layers need a result, a corpus or a set to open")
        return Opened(probe=probe)
    if len(sources) > (1 if is_file else 2):
        raise InputError("give one result or corpus, or one or two sets. --model adds a model")
    services.check_shared_store()
    if not is_file:
        opened = _stored(sources, settings, services)
    elif is_result:
        found = studied(path)
        probe = probe or _probe(found.probe)
        opened = _embedded(found, settings, services)
    else:
        # Its vectors are made as the probe's were, so that the probe can read them.
        alike = replace(probe.info.settings, layers=()) if probe else EmbedSettings(DEFAULT_MODEL)
        opened = _embedded(
            Studied(read_corpus(path, settings.reading), [alike]), settings, services
        )
    if probe and settings.probe and not any(suits(probe, own.info) for own in opened.offers):
        probe.info.require(opened.offers[0].info.model, opened.offers[0].info.settings)
    return replace(opened, probe=probe)


def _probe(file: str) -> SavedProbe | None:
    return SavedProbe.read(Path(file).expanduser()) if file else None


def _embedded(found: Studied, settings: ExploreSettings, services: Services) -> Opened:
    corpus, asked = found.corpus, found.embeddings
    asked = [replace(asked[0], model=model) for model in settings.models] or asked
    asked = [replace(own, layers=settings.layers or own.layers) for own in asked]
    asked = [replace(own, repeat_text=settings.repeat_text or own.repeat_text) for own in asked]
    check_models(services, [own.model for own in asked], asked[0].layers)
    embedded = [embed_corpus(services, corpus, own, settings.reading.strict) for own in asked]
    announce(
        [*corpus.warnings, *(warning for own in embedded for warning in own.warnings)],
        skipped_table([*corpus.skipped, *(row for own in embedded for row in own.skipped)]),
    )
    # The store knows weights by the name that they were first given, which may be gone.
    offers = [
        Offer(replace(own.extraction.info, model=own.model), own.selection.layers)
        for own in embedded
    ]
    read = replace(corpus, examples=(), whole=())
    return Opened(corpus.source, offers, embedded[0].selection.corpus, read)


def _stored(names: Sequence[str], settings: ExploreSettings, services: Services) -> Opened:
    every = services.embedder.list_sets()
    first, *others = sets = [_named(start, every) for start in names]
    if any(info.targets_digest != first.targets_digest for info in others):
        raise InputError(f"{' and '.join(names)} are not sets of the same sentences and targets")
    offers = [Offer(info, _layers(info, settings.layers)) for info in sets]
    if not settings.models:
        return Opened(first.name, offers)
    uses = Uses(services.analyzer.run(USES, UsesRequest(first.name), services.on_progress).tables)
    rows = uses.labels.to_dict("index")
    examples = [uses.example(n, {str(k): v for k, v in rows[n].items()}) for n in range(len(uses))]
    made = first.settings
    alike = EmbedSettings(
        pooling=made.pooling, mask_token=made.mask_token, repeat_text=made.repeat_text
    )
    beside = _embedded(Studied(Corpus(examples, first.name), [alike]), settings, services)
    return Opened(first.name, [*offers, *beside.offers], uses.corpus)


def _named(start: str, sets: Sequence[SetInfo]) -> SetInfo:
    found = [info for info in sets if start and info.name.startswith(start)]
    if not found:
        raise NotFoundError(f"{start} is no file, no folder and no set in `polyseme store list`")
    if len(found) > 1:
        names = ", ".join(info.name for info in found)
        raise InputError(f"{start} is the start of several sets' names: {names}")
    if not found[0].complete:
        raise InputError(f"set {found[0].name} is unfinished. Run the command that began it again")
    return found[0]


def _layers(info: SetInfo, asked: tuple[int, ...]) -> tuple[int, ...]:
    layers = info.model.resolve_layers(asked) if asked else info.settings.layers
    if lacking := sorted(set(layers) - set(info.settings.layers)):
        raise InputError(f"set {info.name} has no layer {lacking[0]}: see `polyseme store list`")
    return layers
