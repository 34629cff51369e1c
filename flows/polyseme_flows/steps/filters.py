"""What can be wrong with a candidate. Each filter gives a fault, or nothing."""

import math
import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from polyseme.readers.languages import likelihoods
from polyseme_flows.steps.wording import words

#: Log-odds this near to 0 are a probability between 0.38 and 0.62.
_UNSURE_SCORE = 0.5
_UNSURE_TOXICITY = 0.1

_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|«[^»]*»|「[^」]*」')
_QUESTION_MARK = re.compile("[?？؟]")
_AUXILIARY = (
    r"(?:am|is|are|was|were|do|does|did|can|could|may|will|would|shall|should|has|have)(?:n['’]t)?"
)
_ASKING = re.compile(
    rf"(?:(?:what|when|where|which|who|why|how(?: \w+)?) {_AUXILIARY}"
    rf"|{_AUXILIARY} (?:i|you|he|she|it|we|they|there))\b",
    re.IGNORECASE,
)
_ABOUT_THE_TASK = re.compile(
    r"\b(?:paraphras|rephras|reword|rewrit)|\b(?:original|this|the) sentence\b|</?\w+>"
    r"|^(?:sure|certainly|okay)[,!]|^here(?: is|['’]s)\b.*:|\b(?:note|explanation):"
    r"|\bas an ai\b|\bi(?: cannot| can['’]t) (?:assist|help with|fulfill?)\b"
    r"|\breformul|\b(?:cette phrase|phrase originale)\b|^voici\b.*:|^bien sûr ?[,!]",
    re.IGNORECASE,
)


class Fault(NamedTuple):
    reason: str
    #: A doubt goes to review, and any other fault rejects.
    doubtful: bool = False
    #: The words that show it.
    detail: str = ""


def form(formatted: bool, finished: bool) -> Fault | None:
    if not finished:
        return Fault("unfinished")
    return None if formatted else Fault("format")


def in_wording(source: str, text: str, expected: str) -> Iterator[Fault]:
    """All that needs no model, the cheapest first. ``expected`` is the language."""
    for check in (copy, sentence_type, explanation, partial(language, expected=expected)):
        if fault := check(source, text):
            yield fault


def copy(source: str, text: str) -> Fault | None:
    """Other case, spacing or punctuation is no other wording."""
    return Fault("copy") if words(source) == words(text) else None


def sentence_type(source: str, text: str) -> Fault | None:
    """A question must stay one, and so must a statement."""
    before, after = _asks(source), _asks(text)
    if before == after:
        return None
    if before is None or after is None:
        return None if before or after else Fault("sentence type", doubtful=True)
    return Fault("sentence type")


def _asks(text: str) -> bool | None:
    """None for the word order of a question without its mark. A quoted question is reported."""
    unquoted = _QUOTED.sub("", text)
    if _QUESTION_MARK.search(unquoted if words(unquoted) else text):
        return True
    return None if _ASKING.match(text) else False


def explanation(source: str, text: str) -> Fault | None:
    """Talk about the task that the source lacks, or so many words that there may be some."""
    if _ABOUT_THE_TASK.search(text) and not _ABOUT_THE_TASK.search(source):
        return Fault("explanation")
    if len(words(text)) > 2 * len(words(source)) + 6:
        return Fault("explanation", doubtful=True)
    return None


def language(source: str, text: str, expected: str) -> Fault | None:
    """A short sentence looks a little like many languages, so a weak guess is no fault."""
    found = likelihoods(text)
    likeliest = next(iter(found))
    if likeliest == expected or found[likeliest] < 0.4:
        return None
    if likeliest == next(iter(likelihoods(source))):
        return None
    return Fault("language", doubtful=found[likeliest] < 0.6 or found[expected] > 0.02)


def toxicity(probability: float, most: float) -> Fault | None:
    if math.isnan(probability):
        return Fault("too long for the toxicity classifier", doubtful=True)
    if probability <= most:
        return None
    return Fault("toxicity", doubtful=probability < most + _UNSURE_TOXICITY)


def meaning(score: float, threshold: float = 0.0) -> Fault | None:
    """A score that is near to 0, or above it and short of the threshold, is a doubt."""
    if math.isnan(score):
        return Fault("too long for the judge", doubtful=True)
    if score >= _UNSURE_SCORE and score > threshold:
        return None
    return Fault("meaning", doubtful=score > -_UNSURE_SCORE)
