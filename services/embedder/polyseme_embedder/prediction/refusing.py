"""What a model's configuration tells of its head, before any weights are fetched."""

import re

from polyseme.errors import ModelError
from polyseme_embedder.models import Model

_PREDICTS = re.compile(r"For(CausalLM|MaskedLM|ConditionalGeneration)$|LMHead")
_LABELS = re.compile(r"For(\w+Classification|QuestionAnswering\w*|MultipleChoice)$")
ADVICE = "Use the language model that it was made from"


def refuse_headless(model: Model) -> None:
    """The weights have the last word: ``head.load_head`` refuses those that lack a tensor."""
    info = model.info
    if info.kind == "encoder-decoder":
        raise ModelError(
            f"{info.name} is an encoder-decoder, and only causal and masked language models "
            "can be asked what they predict"
        )
    # A decoder's head is often its word embeddings, so a classifier would lack no tensor.
    if any(map(_LABELS.search, model.classes)):
        raise ModelError(
            f"{info.name} is a {model.classes[0]}, which has no head that predicts words. {ADVICE}"
        )
    if info.kind == "encoder" and (model.converted or not info.mask_token):
        raise ModelError(
            f"{info.name} reads both ways and is no masked language model, so it has no head "
            f"that predicts words. {ADVICE}"
        )


def declares_head(model: Model) -> bool:
    return any(map(_PREDICTS.search, model.classes))


def head_warnings(model: Model) -> list[str]:
    if model.info.kind != "decoder" or declares_head(model) or not model.classes:
        return []
    return [
        f"{model.info.name} was saved as a {model.classes[0]}, without a head, so its word "
        "embeddings serve as one. If it was trained further for another task, they no longer fit it"
    ]
