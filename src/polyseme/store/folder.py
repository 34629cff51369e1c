"""The store's root folder, and finding things in it by name."""

import logging
import os
import re
import shutil
import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from polyseme.activations import EmbedSettings, Selection, SetInfo
from polyseme.corpus import Example, targets_digest
from polyseme.errors import DamagedError, InputError, NotFoundError, StoreError
from polyseme.files import writing
from polyseme.store.corpora import read_corpus, write_corpus
from polyseme.store.plans import SetPlan, serves
from polyseme.store.reading import StoredSet
from polyseme.store.sets import SetFolder

log = logging.getLogger(__name__)

_NAME = re.compile(r"[0-9a-z][0-9a-z-]{0,99}")


def checked_name(name: str) -> str:
    """Names come from requests, so none may lead out of the store."""
    if not _NAME.fullmatch(name):
        raise InputError(f"{name[:100]!r} is not a name in the store: a-z, 0-9 and - only")
    return name


class Store:
    """By default ``POLYSEME_STORE``, or else the user's cache folder."""

    def __init__(self, root: str | os.PathLike[str] | None = None) -> None:
        chosen = root or os.environ.get("POLYSEME_STORE") or user_cache_path("polyseme")
        self.root = Path(chosen).expanduser().absolute()
        if self.root.exists() and not self.root.is_dir():
            raise InputError(f"the store must be a folder, and {self.root} is a file")

    @property
    def id(self) -> str:
        """The same for all who share this folder, wherever they have mounted it."""
        folder = self.root / "id"
        if not any(folder.glob("*")):
            # A folder cannot be renamed onto one that has contents, so the first writer wins.
            draft = self.root / f".{uuid.uuid4().hex}"
            with writing(self.root):
                draft.mkdir(parents=True)
                (draft / uuid.uuid4().hex).write_text("This file's name identifies the store.\n")
            try:
                draft.rename(folder)
            except OSError:
                shutil.rmtree(draft)
        return min(path.name for path in folder.iterdir())

    def write_corpus(self, examples: Sequence[Example]) -> str:
        if not examples:
            raise InputError("a corpus needs at least one example")
        return write_corpus(self.root / "corpora", examples)

    def has_corpus(self, name: str) -> bool:
        return self._corpus_path(name).exists()

    def read_corpus(self, name: str) -> list[Example]:
        path = self._corpus_path(name)
        if not path.exists():
            raise NotFoundError(f"the store has no corpus {name}")
        return read_corpus(path)

    def set_names(self) -> list[str]:
        return sorted(p.name for p in (self.root / "sets").glob("*") if _NAME.fullmatch(p.name))

    def list_sets(self) -> list[SetInfo]:
        """Every set that can be described. A warning names each of the others."""
        sets = []
        for name in self.set_names():
            try:
                sets.append(self.set_folder(name).info())
            except (StoreError, NotFoundError) as error:
                log.warning("%s", error)
        return sets

    def set_folder(self, name: str) -> SetFolder:
        path = self._set_path(name)
        if not path.is_dir():
            raise NotFoundError(f"the store has no set {name}")
        return SetFolder(path, SetPlan.read(path / "plan.json"))

    def create_set(self, plan: SetPlan) -> SetFolder:
        """A plan that another writer has just made stands, however it divides the texts."""
        with suppress(DamagedError, NotFoundError):
            return self.set_folder(plan.name)
        path = self._set_path(plan.name)
        folder = SetFolder(path, plan)
        folder.discard_unplanned()
        plan.write(path / "plan.json")
        return folder

    def find_set(self, family: str, wanted: EmbedSettings) -> SetFolder | None:
        """A finished set that keeps all that is wanted, or else exactly that set, begun."""
        begun = None
        for name in self.set_names():
            if name.startswith(family):
                with suppress(DamagedError, NotFoundError):
                    folder = self.set_folder(name)
                    if serves(folder.plan.settings, wanted):
                        if folder.info().complete:
                            return folder
                        if serves(wanted, folder.plan.settings):
                            begun = folder
        return begun

    def open_set(self, name: str) -> StoredSet:
        return StoredSet(self.set_folder(name))

    def open_selection(self, selection: Selection) -> tuple[StoredSet, list[Example]]:
        """The vectors and the whole corpus: row ``i`` of a layer is example ``kept[i]``."""
        if not selection.layers:
            raise InputError("an analysis needs at least one layer")
        stored = self.open_set(selection.activation_set)
        examples = self.read_corpus(selection.corpus)
        if targets_digest(examples) != stored.info.targets_digest:
            raise InputError(
                f"set {selection.activation_set} was not made from the texts and spans "
                f"of corpus {selection.corpus}"
            )
        return stored, examples

    def open_labelled(
        self, name: str, corpus: str | None = None
    ) -> tuple[StoredSet, list[Example]]:
        """A set with a corpus's labels: by default the latest that asked for it."""
        folder = self.set_folder(name)
        layers = folder.plan.settings.layers
        if corpus:
            return self.open_selection(Selection(name, corpus, layers))
        if held := [c for c in folder.corpora if self.has_corpus(c)]:
            *earlier, latest = held
            stored, examples = self.open_selection(Selection(name, latest, layers))
            if earlier:
                log.warning(
                    "set %s was asked for with several sets of labels. These are the latest (%s). "
                    "--corpus chooses another: %s",
                    name,
                    ", ".join(examples[0].labels) or "none",
                    ", ".join(reversed(earlier)),
                )
            return stored, examples
        cause = f"the corpus of set {name} is gone"
        try:
            folder.read_corpora()
        except DamagedError as error:
            cause = str(error)
        log.warning(
            "%s, so the set's rows have no labels and their row is -1. "
            "`polyseme embed` on its file restores them, without computing a vector",
            cause,
        )
        stored = StoredSet(folder)
        texts = stored.texts()
        return stored, [Example(texts[t.text], t.spans, row=-1) for t in stored.targets()]

    def remove_set(self, name: str) -> None:
        path = self._set_path(name)
        # Renamed first, so that no reader meets half a set.
        doomed = path.with_name(f".removed-{name}-{time.time_ns()}")
        with writing(path):
            with suppress(FileNotFoundError):
                path.rename(doomed)
            for leftover in path.parent.glob(".removed-*"):
                shutil.rmtree(leftover, ignore_errors=True)
            shutil.rmtree(self.root / "maps" / name, ignore_errors=True)

    def _corpus_path(self, name: str) -> Path:
        return self.root / "corpora" / f"{checked_name(name)}.json"

    def _set_path(self, name: str) -> Path:
        return self.root / "sets" / checked_name(name)
