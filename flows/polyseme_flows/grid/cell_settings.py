"""From a study file's values to a study's settings, with the line of whatever does not fit."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from polyseme.errors import InputError
from polyseme.settings import suggest
from polyseme.settings.arguments import REQUIRED, Argument, is_optional, parameters
from polyseme.settings.parsing import adapter, plain
from polyseme_flows.grid.nodes import Node
from polyseme_flows.study import Study

#: The names that lead to a setting: one, or a group's and then its own.
Keys = tuple[str, ...]


def build_settings(
    study: Study[Any], given: Iterable[tuple[str, Node]], entry: Node
) -> dict[str, Any]:
    """The settings as a run.json has them. A fault of no single value is laid at ``entry``."""
    known = _members(study.settings)
    nodes = _place(study.name, given, known)
    # A group that has no default is begun, so that its missing member is named, and not itself.
    groups = [own for own in parameters(study.settings) if (own.field,) not in known]
    values: dict[str, Any] = {
        own.field: {} if own.default is REQUIRED else plain(own.default) for own in groups
    }
    for keys, node in nodes.items():
        group = values[keys[0]] if len(keys) > 1 else values
        group[keys[-1]] = _value(node, known[keys])
    try:
        return study.write_settings(adapter(study.settings).validate_python(values))
    except ValidationError as error:
        fault = error.errors()[0]
        keys = tuple(part for part in fault["loc"] if isinstance(part, str))
        node = nodes.get(keys) or nodes.get(keys[:1]) or entry
        if fault["type"] == "missing":
            raise entry.fault(f"{study.name} needs the setting {keys[-1]}") from error
        expected = fault["msg"].replace("Input should be", "must be").replace("tuple", "list")
        cause = fault.get("ctx", {}).get("error") or f"{expected}, not {fault['input']!r:.60}"
        raise node.fault(f"{study.name if node is entry else keys[-1]}: {cause}") from error


def _members(kind: type) -> dict[Keys, Argument]:
    members: dict[Keys, Argument] = {}
    for own in parameters(kind):
        if own.is_group:
            members |= {(own.field, inner.field): inner for inner in parameters(own.item)}
        else:
            members[own.field,] = own
    return members


def _place(
    study: str, given: Iterable[tuple[str, Node]], known: dict[Keys, Argument]
) -> dict[Keys, Node]:
    """A member of a group, such as ``reading``, can be named with its group or alone."""
    by_name = {keys[-1]: keys for keys in sorted(known, key=len, reverse=True)}
    placed: dict[Keys, Node] = {}
    for name, node in given:
        if members := [keys[1] for keys in known if len(keys) > 1 and keys[0] == name]:
            found: dict[Keys, Node] = {
                (name, key): member for key, member in node.mapping(name, members).items()
            }
        elif name in by_name:
            found = {by_name[name]: node}
        else:
            raise node.fault(f"{study} has no setting {name!r}. {suggest(name, sorted(by_name))}")
        for keys, own in found.items():
            if placed.setdefault(keys, own) is not own:
                raise own.fault(f"{keys[-1]} is set twice, also on line {placed[keys].line}")
    return placed


def _value(node: Node, known: Argument) -> Any:
    # Only those of numbers: a file has lists for texts, which may then hold commas.
    if known.setting.parse and known.item is int and isinstance(node.value, str):
        try:
            return known.setting.parse(node.value)
        except InputError as error:
            raise node.fault(str(error)) from error
    # Not for whole numbers: on the command line, `--seeds 3` is three seeds.
    if known.is_tuple and known.item is not int and isinstance(node.value, str):
        node = replace(node, value=[node])
    if node.value is None and not is_optional(known.hint):
        raise node.fault(f"{known.field} has no value")
    return node.plain()
