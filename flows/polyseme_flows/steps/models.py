"""Find out that a study's models can be used, without loading their weights."""

from collections import Counter
from collections.abc import Iterator, Sequence

from polyseme.activations import ModelInfo
from polyseme.errors import InputError
from polyseme.requests.generator import GeneratorModel
from polyseme_flows.services import Services


def check_models(
    services: Services, models: Sequence[str], layers: Sequence[int]
) -> dict[str, ModelInfo]:
    """Raise unless every model is there, is named once, and has these layers.

    Call it in ``prepare``, so that a fault in the last model does not wait for the first's work.
    """
    described = {}
    for model in _each_once(models):
        described[model] = services.embedder.describe(model)
        described[model].resolve_layers(layers)
    return described


def describe_generators(services: Services, models: Sequence[str]) -> list[GeneratorModel]:
    """The same check, of models that write or judge."""
    return [services.generator.describe(model) for model in _each_once(models)]


def pinned_model(model: ModelInfo) -> str:
    """A hub model at the commit that was used, whatever has been pushed since."""
    return f"{model.name.partition('@')[0]}@{model.revision}" if model.revision else model.name


def _each_once(models: Sequence[str]) -> Iterator[str]:
    if not models:
        raise InputError("at least one model is needed")
    for model, count in Counter(models).items():
        if count > 1:
            raise InputError(f"the model {model} is given twice")
        yield model
