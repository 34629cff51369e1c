"""What a model's configuration tells of its head, before any weights are fetched."""

import json
import re

from polyseme.errors import ModelError
from polyseme.models.catalog import ADAPTER
from polyseme.models.lent import LentSource
from polyseme_embedder.models import Model

_PREDICTS = re.compile(r"For(CausalLM|MaskedLM|ConditionalGeneration)$|LMHead")
_LABELS = re.compile(r"For(\w+Classification|QuestionAnswering\w*|MultipleChoice)$")
_LABELLING_TASKS = ("SEQ_CLS", "TOKEN_CLS", "QUESTION_ANS")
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
    if labeller := _labeller(model):
        raise ModelError(
            f"{info.name} is {labeller}, which has no head that predicts words. {ADVICE}"
        )
    if info.kind == "encoder" and (model.converted or not info.mask_token):
        raise ModelError(
            f"{info.name} reads both ways and is no masked language model, so it has no head "
            f"that predicts words. {ADVICE}"
        )


def _labeller(model: Model) -> str:
    """What it is, if it gives labels. A loaded model or an adapter has its base's ``classes``."""
    source, classes = model.source, model.classes
    if isinstance(source, LentSource):
        classes = [type(source.module()).__name__]
    elif source.base and (file := source.file(ADAPTER)):
        task = json.loads(file.read_bytes()).get("task_type")
        if task in _LABELLING_TASKS:
            return f"an adapter for {task}"
    return next((f"a {name}" for name in classes if _LABELS.search(name)), "")


def declares_head(model: Model) -> bool:
    return any(map(_PREDICTS.search, model.classes))


def head_warnings(model: Model) -> list[str]:
    if declares_head(model) or not model.classes:
        return []
    if isinstance(model.source, LentSource):
        return [
            f"{model.info.name} was loaded from a {model.classes[0]}, which has no head. Unless "
            "you have trained the one that it has now, that may be random"
        ]
    if model.info.kind != "decoder":
        return []
    return [
        f"{model.info.name} was saved as a {model.classes[0]}, without a head, so its word "
        "embeddings serve as one. If it was trained further for another task, they no longer fit it"
    ]
