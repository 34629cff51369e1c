"""Completes the pages under reference/ from the installed package, plug-ins included."""

import argparse
import inspect
import json
from collections.abc import Iterator
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from readable_entries import has_settings
from sphinx.application import Sphinx

import polyseme
from polyseme import plugins
from polyseme.cli.main import build_parser

Schema = dict[str, Any]


@cache
def parser() -> argparse.ArgumentParser:
    """For sphinx-argparse, which asks at each command, and would read a * in help as markup."""
    root = build_parser()
    for command in _subcommands(root).values():
        for action in command._actions:
            action.help = action.help and action.help.replace("*", r"\*")
    return root


def _subcommands(root: argparse.ArgumentParser) -> dict[str, argparse.ArgumentParser]:
    return next(a.choices for a in root._actions if isinstance(a, argparse._SubParsersAction))


def _rst(directive: str, *options: str) -> str:
    return "\n".join(["```{eval-rst}", f".. {directive}", *(f"   {o}" for o in options), "```"])


def _commands() -> Iterator[str]:
    for name in sorted(_subcommands(parser())):
        options = [f":ref: {__name__}.parser", f":path: {name}", ":nodefault:"]
        yield f"## polyseme {name}"
        # Under `flow`, each study has the options that it has by itself.
        yield _rst("argparse::", *options, *[":nosubcommands:"] * (name == "flow"))


def _python() -> Iterator[str]:
    public = {name: getattr(polyseme, name) for name in sorted(polyseme.__all__)}
    for title, directive, is_kind in (
        ("Functions", "autofunction", inspect.isroutine),
        ("Classes", "autoclass", inspect.isclass),
    ):
        yield f"## {title}"
        for name, value in public.items():
            if is_kind(value):
                options = [":no-undoc-members:"] * has_settings(value)
                options += [":inherited-members:"] * (value is polyseme.Result)
                yield _rst(f"{directive}:: polyseme.{name}", *options)


def _settings() -> Iterator[str]:
    groups: dict[str, Schema] = {}
    for name in plugins.names(plugins.STUDIES):
        schema = TypeAdapter(plugins.load(plugins.STUDIES, name).settings).json_schema()
        groups |= schema.get("$defs", {})
        yield f"## {name}"
        yield _table(schema, groups)
    yield "## Groups"
    for name, schema in sorted(groups.items()):
        yield f"### {name}"
        yield _table(schema, groups) if "properties" in schema else _kind(schema)


def _table(schema: Schema, groups: dict[str, Schema]) -> str:
    rows = ["| Setting | Type | Default | Meaning |", "|---|---|---|---|"]
    for name, field in schema["properties"].items():
        default = "Required" if name in schema.get("required", ()) else _default(field, groups)
        meaning = " ".join(field.get("description", "").split())
        cells = (f"`{name}`", _kind(field), default, meaning)
        rows.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    return "\n".join(rows)


def _default(field: Schema, groups: dict[str, Schema]) -> str:
    if "default" not in field:
        return ""
    if "$ref" not in field or not isinstance(field["default"], dict):
        return _json(field["default"])
    usual = groups[field["$ref"].rpartition("/")[2]]["properties"]
    own = {k: value for k, value in field["default"].items() if value != usual[k].get("default")}
    return f"The group's, with {_json(own)}" if own else "The group's"


def _kind(field: Schema) -> str:
    if "$ref" in field:
        group = field["$ref"].rpartition("/")[2]
        return f"[{group}](#{group.lower()})"
    if "anyOf" in field:
        return " or ".join(dict.fromkeys(map(_kind, field["anyOf"])))
    if "enum" in field or "const" in field:
        return ", ".join(map(_json, field.get("enum") or [field["const"]]))
    if "prefixItems" in field:
        return f"[{', '.join(map(_kind, field['prefixItems']))}]"
    if field.get("items"):
        return f"list of {_kind(field['items'])}"
    return str(field.get("type", "any"))


def _json(value: object) -> str:
    return f"`{json.dumps(value, ensure_ascii=False)}`"


PAGES = {
    "reference/commands": _commands,
    "reference/python": _python,
    "reference/settings": _settings,
}


def _complete(app: Sphinx, page: str, source: list[str]) -> None:
    if page in PAGES:
        source[0] = "\n\n".join([source[0], *PAGES[page]()])


def setup(app: Sphinx) -> None:
    app.connect("source-read", _complete)
