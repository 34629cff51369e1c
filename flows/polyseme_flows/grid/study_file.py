"""Read a study file into its cells: each of its studies on each corpus with each model."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

from polyseme import plugins
from polyseme.files.versions import refuse_newer
from polyseme.models.names import short_name
from polyseme.readers import limits
from polyseme.readers.text import format_stem
from polyseme.settings import suggest
from polyseme_flows.grid.cell_settings import build_settings
from polyseme_flows.grid.nodes import Node, read_nodes
from polyseme_flows.study import find_study

FORMAT_VERSION = 1
_FOLDER_NAME = re.compile(r'[^./\\:*?"<>|\x00-\x1f][^/\\:*?"<>|\x00-\x1f]{0,79}')


@dataclass(frozen=True)
class Cell:
    study: str
    #: These three are names in the file. One study may be there under several.
    entry: str
    corpus: str
    model: str
    #: As a run.json has them. Relative paths start from the study file's folder.
    settings: dict[str, Any]
    #: The file and line of its entry.
    place: str

    @property
    def name(self) -> str:
        return f"{self.entry}/{self.corpus}/{self.model}"


def read_study_file(path: Path) -> list[Cell]:
    root = read_nodes(path)
    _check_version(root)
    parts = root.mapping("a study file", ("format_version", "models", "corpora", "studies"))
    for needed in ("corpora", "studies"):
        if needed not in parts:
            raise root.fault(f"a study file needs `{needed}:`")
    corpora = _named(parts["corpora"], "corpus", lambda file: format_stem(Path(file)))
    for corpus in corpora.values():
        _check_files(corpus, path.parent)
    models: dict[str, Node] = {}
    if "models" in parts:
        models = _named(parts["models"], "model", short_name)
    entries = _named(parts["studies"], "study", str)
    count = sum(_count(entry, corpora, models) for entry in entries.values())
    limits.check(str(path), count, limits.STUDY_CELLS, "cells")
    return [
        cell for name, entry in entries.items() for cell in _cells(name, entry, corpora, models)
    ]


def _check_version(root: Node) -> None:
    """First, since a later format may have keys that this one lacks."""
    node = root.mapping("a study file").get("format_version")
    if node is None:
        raise root.fault(f"a study file begins with `format_version: {FORMAT_VERSION}`")
    version = node.text("a version")
    if not re.fullmatch(r"[1-9][0-9]{0,8}", version):
        raise node.fault(f"format_version is a whole number from 1, not {version!r:.60}")
    refuse_newer("this file", int(version), FORMAT_VERSION, node.fault)


def _named(section: Node, what: str, name_of: Callable[[str], str]) -> dict[str, Node]:
    """A mapping gives the names. Those of a list follow from its items."""
    if isinstance(section.value, dict):
        pairs = list(section.value.items())
    else:
        pairs = [(name_of(node.text(f"a {what}")), node) for node in section.several()]
    if not pairs:
        raise section.fault(f"at least one {what} is needed")
    lines: dict[str, int] = {}
    for name, node in pairs:
        if not _FOLDER_NAME.fullmatch(name):
            raise node.fault(f"{name!r} cannot name a folder, so it cannot name a {what}")
        # Some file systems ignore case.
        if name.casefold() in lines:
            raise node.fault(
                f"the {what} on line {lines[name.casefold()]} is called {name} too. "
                "Give each a name of its own, as `name: value`"
            )
        lines[name.casefold()] = node.line
    return dict(pairs)


def _check_files(corpus: Node, folder: Path) -> None:
    files = corpus.value.get("file") if isinstance(corpus.value, dict) else corpus
    for node in files.several() if files else ():
        path = folder / os.path.expanduser(node.text("a file"))  # noqa: PTH111
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on too long a name)
            raise node.fault(f"there is no {path}")


def _count(entry: Node, corpora: dict[str, Node], models: dict[str, Node]) -> int:
    parts = entry.value if isinstance(entry.value, dict) else {}
    own_models = _chosen(parts.get("models"), models, "model")
    return len(_chosen(parts.get("corpora"), corpora, "corpus")) * max(len(own_models), 1)


def _cells(
    name: str, entry: Node, corpora: dict[str, Node], models: dict[str, Node]
) -> Iterator[Cell]:
    if isinstance(entry.value, str):
        entry = replace(entry, value={"study": entry})
    parts = entry.mapping(f"the study {name}", ("study", "corpora", "models", "settings"))
    kind = parts["study"].text("a study") if "study" in parts else name
    if kind not in (known := plugins.names(plugins.STUDIES)):
        raise parts.get("study", entry).fault(f"there is no study {kind!r}. {suggest(kind, known)}")
    study, place = find_study(kind), f"{entry.file}, line {entry.line}"
    shared = parts["settings"].mapping("settings") if "settings" in parts else {}
    for (corpus, source), (model, weights) in product(
        _chosen(parts.get("corpora"), corpora, "corpus").items(),
        _chosen(parts.get("models"), models, "model").items() or [("default", None)],
    ):
        own = source.value if isinstance(source.value, dict) else {"file": source}
        given = [(study.corpus_setting if key == "file" else key, n) for key, n in own.items()]
        given += [("models", weights)] if weights else []
        settings = build_settings(study, [*given, *shared.items()], entry)
        yield Cell(kind, name, corpus, model, settings, place)


def _chosen(choice: Node | None, known: dict[str, Node], what: str) -> dict[str, Node]:
    if choice is None:
        return known
    if not choice.several():
        raise choice.fault(f"at least one {what} is needed")
    for node in choice.several():
        if (name := node.text(f"a {what}'s name")) not in known:
            raise node.fault(f"the file has no {what} called {name!r}. {suggest(name, known)}")
    return {str(node.value): known[str(node.value)] for node in choice.several()}
