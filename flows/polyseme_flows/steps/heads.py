"""Find out that a study's models can predict words."""

from collections.abc import Sequence

from polyseme.activations import ModelInfo
from polyseme.requests.prediction import CheckHead
from polyseme_flows.services import Services
from polyseme_flows.steps.models import check_models


def check_heads(services: Services, models: Sequence[str], window: int = 0) -> dict[str, ModelInfo]:
    """Raise unless each model is named once, has a head and takes this window.

    One is causal if its ``kind`` is ``decoder``, and otherwise masked.
    """
    check_models(services, models, ())
    for model in models:
        services.embedder.predict(CheckHead(model=model, window=window))
    return {model: services.embedder.describe(model) for model in models}
