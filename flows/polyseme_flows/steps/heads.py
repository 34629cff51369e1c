"""Find out that a study's models can predict words."""

from collections.abc import Mapping, Sequence

from polyseme.activations import ModelInfo
from polyseme.requests.prediction import CheckHead
from polyseme_flows.services import Services
from polyseme_flows.steps.models import check_models
from polyseme_flows.steps.signatures import model_version


def check_heads(services: Services, models: Sequence[str], window: int = 0) -> dict[str, ModelInfo]:
    """Raise unless each model is named once, has a head and takes this window."""
    described = check_models(services, models, ())
    for model in models:
        services.embedder.predict(CheckHead(model=model, window=window))
    return described


def head_kinds(models: Mapping[str, ModelInfo]) -> dict[str, str]:
    return {name: "causal" if own.kind == "decoder" else "masked" for name, own in models.items()}


def model_parts(models: Mapping[str, ModelInfo], start_token: bool = True) -> dict[str, str]:
    """A signature's parts for these models, and for a start token if any of them gets one."""
    started = start_token and any(own.start_token for own in models.values())
    return {"model": "+".join(map(model_version, models.values()))} | (
        {"start": "yes"} if started else {}
    )
