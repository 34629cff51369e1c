"""Check settings before any work, whether they come from a caller, a file or a request."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Iterator
from dataclasses import fields, is_dataclass
from difflib import get_close_matches
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar, cast, get_args, get_type_hints

from polyseme.errors import InputError

if TYPE_CHECKING:
    from pydantic import TypeAdapter

Settings = TypeVar("Settings")


def _adapter(kind: Any) -> TypeAdapter[Any]:
    from pydantic import TypeAdapter

    return TypeAdapter(kind)


adapter: Callable[[Any], TypeAdapter[Any]] = cache(_adapter)


def parse_settings(kind: type[Settings], values: object, source: str) -> Settings:
    """From JSON values. An error names ``source`` and the key, and an unknown key is one."""
    from pydantic import ValidationError

    try:
        return cast(Settings, adapter(kind).validate_python(values, extra="forbid"))
    except ValidationError as error:
        raise InputError(_explain(error.errors(), kind, source)) from error


def json_object(settings: str, source: str) -> dict[str, Any]:
    """The values of a request's settings. None at all is an empty object."""
    from pydantic_core import from_json

    try:
        values = from_json(settings or "{}")
    except ValueError as error:
        raise InputError(f"the settings of {source} are not JSON: {error}") from error
    if not isinstance(values, dict):
        raise InputError(f"the settings of {source} must be a JSON object")
    return values


def as_json(request: object) -> str:
    """With every setting, so that a server with other defaults cannot change the answer."""
    try:
        # A range or an array may stand for a tuple.
        return json.dumps(plain(request), ensure_ascii=False, default=lambda own: plain([*own]))
    except TypeError as error:
        raise InputError(f"this {type(request).__name__} cannot be sent: {error}") from error


def _explain(faults: list[Any], kind: type, source: str) -> str:
    # A misspelt key is the cause of the missing one.
    for fault in faults:
        if fault["type"] in ("unexpected_keyword_argument", "extra_forbidden"):
            key = ".".join(part for part in fault["loc"] if isinstance(part, str))
            known = list(_keys(kind))
            elsewhere = [own for own in known if own.rpartition(".")[2] == fault["loc"][-1]]
            advice = f"Did you mean {elsewhere[0]}?" if elsewhere else suggest(key, known)
            return f"{source}: there is no setting {key!r}. {advice}"
    fault = faults[0]
    cause = fault.get("ctx", {}).get("error") or f"{fault['msg']}, not {fault['input']!r:.60}"
    cause = "it is missing" if fault["type"] == "missing" else cause
    return f"{'.'.join(map(str, (source, *fault['loc'])))}: {cause}"


def _keys(hint: Any, prefix: str = "") -> Iterator[str]:
    for part in get_args(hint):
        yield from _keys(part, prefix)
    for name, own in get_type_hints(hint).items() if is_dataclass(hint) else ():
        yield prefix + name
        yield from _keys(own, f"{prefix}{name}.")


def suggest(wrong: str, known: Collection[str]) -> str:
    close = get_close_matches(wrong.lower(), known, n=1, cutoff=0.7)
    return f"Did you mean {close[0]}?" if close else f"There are: {', '.join(known) or 'none'}"


def checked(settings: Settings) -> Settings:
    """The same settings, in plain Python values of the right types."""
    return parse_settings(type(settings), plain(settings), "settings")


def plain(value: Any) -> Any:
    """A notebook's numbers are often NumPy's."""
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, tuple | list):
        return tuple(map(plain, value))
    return value.item() if getattr(value, "shape", None) == () else value
