"""The sentences that open and close every methods paragraph: the models, and the software."""

import re
from collections.abc import Sequence

from polyseme.models.names import HUB_NAME, short_name
from polyseme.results import Result
from polyseme_flows.report.phrases import listed

#: Only the authors' own models, since another's may share no more than a name.
_MODELS = {
    r"(google-bert/)?bert-(base|large)-[\w-]+": "devlin2019",
    r"(FacebookAI/)?roberta-(base|large)": "liu2019",
    r"(FacebookAI/)?xlm-roberta-(base|large)": "conneau2020",
    r"(distilbert/)?distilbert-base-[\w-]+": "sanh2019",
    r"(openai-community/)?gpt2(-medium|-large|-xl)?": "radford2019",
    r"microsoft/m?deberta-v3-\w+": "he2023",
}
_POOLING = {
    "mean": "the mean over its subword tokens",
    "first": "that of its first subword token",
    "last": "that of its last subword token",
}
_REPEATED = (
    " A causal model was given each text twice, with a line break between the copies, and the "
    "target was read in the second [@springer2024]."
)


def paragraph(result: Result, sentences: Sequence[str]) -> str:
    """A study's own sentences, amid those that its signature and versions give."""
    parts = signed(result)
    every = [_models(parts), _vectors(parts), _filter(result), *sentences, _software(result)]
    return " ".join(own.strip() for own in every if own)


def signed(result: Result) -> dict[str, str]:
    """The parts of its signature."""
    parts = (part.partition(":") for part in re.split(r"\|(?=\w+:)", result.signature))
    return {name: value for name, _, value in parts}


def versions(part: str) -> list[tuple[str, str]]:
    """The name and the version of each model in this part of a signature."""
    return re.findall(r"(.+?)@(\w{1,10})(?:\+|$)", part)


def model_in_full(name: str, version: str) -> str:
    """With its paper, if that is known. A folder's place is its owner's business."""
    keys = [key for own, key in _MODELS.items() if re.fullmatch(f"{own}(@.*)?", name)]
    shown = name if HUB_NAME.fullmatch(name) else short_name(name)
    return shown + "".join(f" [@{key}]" for key in keys) + f" at version {version}"


def _models(parts: dict[str, str]) -> str:
    models = [model_in_full(*model) for model in versions(parts.get("model", ""))]
    precision = f", in {parts['precision']}" if "precision" in parts else ""
    untrained = ", with random weights in place of the trained ones" * ("untrained" in parts)
    return f"We used {listed(models)}{precision}{untrained}." if models else ""


def _vectors(parts: dict[str, str]) -> str:
    if parts.get("pooling") not in _POOLING or "layers" not in parts:
        return ""
    each = list(dict.fromkeys(parts["layers"].split("+")))
    layers = [listed(own.replace("-", " to ").split(",")) for own in each]
    where = f"layer{'s' * (not each[0].isdecimal())} {', or '.join(layers)}"
    return (
        f"A target's vector was {_POOLING[parts['pooling']]}, at {where}"
        + ", depending on the model" * (len(each) > 1)
        + " (0 is the embedding output)."
        + " Texts were read without special tokens." * (parts.get("special") == "no")
        + " A causal model's texts began with a start token." * ("start" in parts)
        + _REPEATED * ("repeat" in parts)
    )


def _filter(result: Result) -> str:
    conditions = result.settings.get("reading", {}).get("where")
    return f"We kept the rows where {listed(conditions)}." if conditions else ""


def _software(result: Result) -> str:
    used = result.versions
    return (
        f"All was computed with polyseme {used['polyseme']}, on Transformers "
        f"{used['transformers']} [@wolf2020] and PyTorch {used['torch'].partition('+')[0]} "
        "[@paszke2019]."
    )
