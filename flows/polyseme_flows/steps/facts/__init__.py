"""Facts that an entailment model lets slip, compared word by word. No model is needed."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from polyseme_flows.steps.facts import classes
from polyseme_flows.steps.facts.content import added, left_out
from polyseme_flows.steps.facts.lexicons import LEXICONS
from polyseme_flows.steps.facts.names import missing_names
from polyseme_flows.steps.facts.numbers import missing_numbers
from polyseme_flows.steps.facts.reading import Reading
from polyseme_flows.steps.facts.roles import exchanged
from polyseme_flows.steps.facts.tenses import changed_tenses

_Rule = Callable[[Reading, Reading], Iterator[str]]


class Change(NamedTuple):
    kind: str
    #: The words that show it.
    detail: str


def _either_way(missing: _Rule) -> _Rule:
    def rule(source: Reading, text: Reading) -> Iterator[str]:
        yield from (f"{word} is lost" for word in missing(source, text))
        yield from (f"{word} is new" for word in missing(text, source))

    return rule


_RULES: tuple[tuple[str, _Rule], ...] = (
    ("number", _either_way(missing_numbers)),
    ("name", _either_way(missing_names)),
    ("negation", _either_way(classes.missing_negations)),
    ("tense", changed_tenses),
    ("tense", _either_way(classes.missing_future)),
    ("modality", _either_way(classes.missing_modals)),
    ("roles", exchanged),
    ("roles", classes.replaced_persons),
    ("omission", left_out),
    ("addition", added),
)
KINDS = tuple(dict(_RULES))


def changed_facts(source: str, text: str, language: str) -> list[Change]:
    """The first change of each kind. None in a language that has no rules."""
    if language not in LEXICONS:
        return []
    before, after = Reading(source, language), Reading(text, language)
    found: dict[str, str] = {}
    for kind, rule in _RULES:
        if kind not in found and (detail := next(rule(before, after), "")):
            found[kind] = detail
    return [Change(*each) for each in found.items()]
