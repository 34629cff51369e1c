"""The installed analyses as another program sees them: by name, with requests in JSON."""

import json
import logging
import re
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, get_args, get_origin, get_type_hints

from pydantic import PydanticUserError

from polyseme import plugins
from polyseme.activations import Selection
from polyseme.analyses import Analysis, AnalysisInfo, Request, find_analysis
from polyseme.errors import InputError, PolysemeError
from polyseme.settings.parsing import adapter, json_object, parse_settings

log = logging.getLogger(__name__)

_PATH = re.compile(r'"format": "(\w+-)?path"')


def list_analyses() -> list[AnalysisInfo]:
    found = []
    for name in plugins.names(plugins.ANALYSES):
        try:
            analysis = find_analysis(name)
            schema = _schema(analysis)
            found.append(AnalysisInfo(name, analysis.summary, schema, (*_set_fields(analysis),)))
        except PolysemeError as error:
            # One broken package must not hide all others.
            log.warning("%s", error)
    return found


def read_request(analysis: Analysis[Request], settings: str, sets: Sequence[Selection]) -> Request:
    """``sets`` fill, in order, the fields for selections that ``settings`` leaves out."""
    if _PATH.search(_schema(analysis)):
        raise InputError(f"the request of {analysis.name} names a path, and a server takes none")
    values = json_object(settings, analysis.name)
    left = [asdict(selection) for selection in sets]
    for name, takes_all in _set_fields(analysis).items():
        if left and name not in values:
            values[name], left = (left, []) if takes_all else (left[0], left[1:])
    if left:
        raise InputError(f"{analysis.name} has no field for {len(left)} of these {len(sets)} sets")
    return parse_settings(analysis.request, values, analysis.name)


def _schema(analysis: Analysis[Any]) -> str:
    try:
        return json.dumps(adapter(analysis.request).json_schema())
    except PydanticUserError as error:
        raise PolysemeError(f"JSON cannot hold the request of {analysis.name}: {error}") from error


def _set_fields(analysis: Analysis[Any]) -> dict[str, bool]:
    """The request's fields that hold selections, and whether each holds any number of them."""
    return {
        name: get_origin(hint) in (tuple, list, Sequence)
        for name, hint in get_type_hints(analysis.request).items()
        if Selection in (hint, *get_args(hint))
    }
