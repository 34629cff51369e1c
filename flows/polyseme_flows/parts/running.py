"""Run a study on each part. One that it refuses costs the others nothing."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import pandas as pd

from polyseme.corpus import digest
from polyseme.errors import InputError
from polyseme_flows.parts import DIFFERENCES, PARTS
from polyseme_flows.parts.differences import differences
from polyseme_flows.parts.dividing import Division, divide
from polyseme_flows.parts.finding import prefix, state_finding
from polyseme_flows.parts.stacking import stack_parts, stack_skipped
from polyseme_flows.services import Services
from polyseme_flows.study import Outcome, Study

Found = TypeVar("Found")


def check_parts(study: Study[Any], settings: Any, services: Services) -> None:
    _each(study.check, divide(study, settings), study, services)


def run_parts(study: Study[Any], settings: Any, services: Services) -> Outcome:
    division = divide(study, settings)
    found, refused = _each(study.method, division, study, services)
    own_tables = {value: outcome.tables for value, outcome in found.items()}
    key, tables = stack_parts(own_tables, division.column)
    tables[DIFFERENCES] = differences(own_tables, study.parts.measures)
    tables[PARTS] = pd.DataFrame(
        {
            "by": key,
            "part": value,
            "n": rows,
            "finding": found[value].finding if value in found else "",
            "reason": str(refused.get(value, "")),
            "signature": found[value].signature if value in found else "",
        }
        for value, rows, _ in division.parts
    )
    warnings = [f"{prefix(key, value)}not studied: {error}" for value, error in refused.items()]
    warnings += [*division.warnings, *_warnings(key, {v: o.warnings for v, o in found.items()})]
    skipped = stack_skipped({value: outcome.skipped for value, outcome in found.items()})
    signature = _signature(outcome.signature for outcome in found.values())
    return Outcome(state_finding(tables), tables, skipped, warnings, signature)


def _each(
    work: Callable[[Any, Services], Found],
    division: Division,
    study: Study[Any],
    services: Services,
) -> tuple[dict[str, Found], dict[str, InputError]]:
    """It is an error if every part is refused or, with ``strict``, any."""
    found, refused = {}, {}
    for value, _, settings in division.parts:
        try:
            found[value] = work(settings, services)
        except InputError as error:
            if getattr(getattr(settings, study.reading), "strict", False):
                raise type(error)(f"{prefix(division.column, value)}{error}") from error
            refused[value] = error
    if not found:
        value, first = next(iter(refused.items()))
        raise type(first)(
            f"no part can be studied. {prefix(division.column, value)}{first}"
        ) from first
    return found, refused


def _warnings(key: str, given: Mapping[str, Iterable[str]]) -> list[str]:
    """What every part warns of is said once."""
    each = {value: list(own) for value, own in given.items()}
    shared = set.intersection(*map(set, each.values()))
    return [
        warning if warning in shared else prefix(key, value) + warning
        for value, own in each.items()
        for warning in own
    ]


def _signature(signatures: Iterable[str]) -> str:
    """Where the parts' own differ, it has each of their values, or one hash of their data."""
    values: dict[str, dict[str, None]] = {}
    for signature in signatures:
        for field in re.split(r"\|(?=\w+:)", signature):
            name, _, value = field.partition(":")
            values.setdefault(name, {})[value] = None
    return "|".join(
        f"{name}:{digest(own)[:10] if name == 'data' else '+'.join(own)}"
        for name, own in values.items()
    )
