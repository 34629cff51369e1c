"""How findings and reports word models, intervals and differences."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import pandas as pd

from polyseme.models.names import short_name
from polyseme.results.paper import current_sheet

#: From each model to the name that it is shown by.
Names = Mapping[str, str]

_LONGEST_NAME = 22


def short_names(models: Iterable[str]) -> dict[str, str]:
    """Each model, once, without its owner or parent folder, unless that would confuse two.

    In a paper it is shorter still, or what the user calls it.
    """
    every, sheet = list(dict.fromkeys(models)), current_sheet()
    ways: list[Callable[[str], str]] = [_shortest, _uncased, short_name, _with_parent, str]
    for shorten in ways if sheet else [short_name, ways[-1]]:
        names = {model: shorten(model) or model for model in every}
        if len(set(names.values())) == len(names):
            break
    return {model: called(model, sheet.names if sheet else {}) or names[model] for model in every}


def called(model: str, names: Names) -> str:
    """By the user, who may have named it in full or as a figure does."""
    spellings = (model, short_name(model), _uncased(model), _shortest(model))
    return next((names[own] for own in spellings if own in names), "")


def _uncased(model: str) -> str:
    return re.sub(r"-(un)?cased(?=$|@)", "", short_name(model))


def _shortest(model: str) -> str:
    """As many of its first parts as fit a legend."""
    name = _uncased(model)
    while len(name) > _LONGEST_NAME and name.count("-") > 2:
        name = name.rpartition("-")[0]
    return name


def _with_parent(model: str) -> str:
    return "/".join(Path(model).parts[-2:])


def with_short_names(table: pd.DataFrame) -> pd.DataFrame:
    models = table.filter(["model", "model_a", "model_b", "minus_model"])
    names = short_names(own for own in models.to_numpy().ravel() if isinstance(own, str))
    return table.assign(**{str(column): own.map(names) for column, own in models.items()})


def listed(words: Iterable[object]) -> str:
    """As in "a, b and c"."""
    *first, last = [*map(str, words)] or [""]
    return f"{', '.join(first)} and {last}" if first else last


def interval(low: float, high: float, form: str, otherwise: str = "") -> str:
    """With the bounds in this format, such as ``.1%``. ``otherwise`` is said if there are none."""
    return otherwise if pd.isna(low) else f"95% interval {low:{form}} to {high:{form}}"


def aside(*notes: str) -> str:
    """Those that are not empty, in brackets after a space."""
    return f" ({'; '.join(filter(None, notes))})" if any(notes) else ""


def points(value: float, low: float, high: float) -> str:
    """A difference between two rates."""
    return f"{100 * value:+.1f} points{aside(interval(100 * low, 100 * high, '+.1f'))}"
