"""Check a study's settings before any work, whether they come from a caller or a run.json."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, TypeVar, cast

import numpy as np
from pydantic import TypeAdapter, ValidationError

from polyseme.errors import InputError

Settings = TypeVar("Settings")

_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def parse_settings(kind: type[Settings], values: object, source: str) -> Settings:
    try:
        return cast(Settings, _adapter(kind).validate_python(values))
    except ValidationError as error:
        fault = error.errors()[0]
        cause = fault.get("ctx", {}).get("error") or f"{fault['msg']}, not {fault['input']!r:.60}"
        raise InputError(f"{'.'.join(map(str, (source, *fault['loc'])))}: {cause}") from error


def checked(settings: Settings) -> Settings:
    """The same settings in plain Python values. A notebook's numbers are often NumPy's."""
    return parse_settings(type(settings), _plain(settings), "settings")


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    return value.item() if isinstance(value, np.generic) else value
