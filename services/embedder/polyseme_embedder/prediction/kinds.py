"""The kinds of prediction by name: each one's request, and the function that answers it."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from polyseme.analyses import Findings
from polyseme.errors import InputError
from polyseme.requests.prediction import Prediction
from polyseme.settings import suggest
from polyseme.settings.parsing import json_object, parse_settings

if TYPE_CHECKING:
    from polyseme_embedder.prediction.job import Job

_REQUESTS, _HERE = "polyseme.requests.prediction", "polyseme_embedder.prediction"
_PAIRS, _PATCHING = "polyseme.requests.patching", "polyseme_embedder.patching.answering"

KINDS = {
    "check_head": (f"{_REQUESTS}:CheckHead", f"{_HERE}.job:check_head"),
    "score": (f"{_REQUESTS}:Score", f"{_HERE}.scoring:score"),
    "top_words": (f"{_REQUESTS}:TopWords", f"{_HERE}.top_words:top_words"),
    "place_pairs": (f"{_PAIRS}:PlacePairs", f"{_PATCHING}:place_pairs"),
    "site_means": (f"{_PAIRS}:SiteMeans", f"{_PATCHING}:site_means"),
    "patch_pairs": (f"{_PAIRS}:PatchPairs", f"{_PATCHING}:patch_pairs"),
}


def read_request(kind: str, settings: str) -> Prediction:
    """From a JSON object of its fields."""
    request: type[Prediction] = resolve_name(_find(kind)[0])
    return parse_settings(request, json_object(settings, kind), kind)


def answering(kind: str) -> Callable[[Any, "Job"], Findings]:
    function: Callable[[Any, Job], Findings] = resolve_name(_find(kind)[1])
    return function


def _find(kind: str) -> tuple[str, str]:
    if kind not in KINDS:
        raise InputError(f"there is no kind of prediction {kind[:100]!r}. {suggest(kind, KINDS)}")
    return KINDS[kind]
