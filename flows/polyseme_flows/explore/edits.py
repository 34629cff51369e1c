"""Labels that were given on the page: a file for each edit, which undoing removes."""

import re
import time
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import TypeAdapter, ValidationError

from polyseme.errors import DamagedError, InputError
from polyseme.files import writing
from polyseme.readers.labels import label_key
from polyseme.readers.marked_copy import ROLES
from polyseme.store.documents import read_document, write_document

FORMAT_VERSION = 1
_NAME = re.compile(r"\d{20}-[0-9a-f]{8}")


@dataclass(frozen=True, eq=False)
class Edit:
    column: str
    value: str
    #: Positions in the corpus, by the label that its file gave them at the time.
    uses: dict[str, list[int]]

    def __len__(self) -> int:
        return sum(map(len, self.uses.values()))


@dataclass(frozen=True)
class Edits:
    """Those of one list of texts and targets, whichever model reads it and whatever its labels."""

    root: Path
    targets_digest: str

    @property
    def folder(self) -> Path:
        return self.root / self.targets_digest[:32]

    def names(self) -> tuple[str, ...]:
        """The earliest first."""
        found = (path.stem for path in self.folder.glob("*.json"))
        return tuple(sorted(filter(_NAME.fullmatch, found)))

    def read(self, name: str) -> Edit:
        path = self.folder / f"{name}.json"
        try:
            return TypeAdapter(Edit).validate_python(read_document(path, FORMAT_VERSION))
        except ValidationError as error:
            raise DamagedError(f"{path} is damaged: it is not an edit") from error

    def add(self, labels: pd.DataFrame, column: str, value: str, numbers: Sequence[int]) -> None:
        """``labels`` are the file's own. Once this returns, the edit is on the disk."""
        if not (column := label_key(column)):
            raise InputError("name the column that the label goes in")
        if column in ROLES:
            raise InputError(f"{column!r} says what a corpus's text is: choose another column")
        if not numbers:
            raise InputError("nothing is selected, so there is nothing to label")
        uses: dict[str, list[int]] = {}
        for number, given in zip(numbers, _cells(labels, column)[list(numbers)], strict=True):
            uses.setdefault(given, []).append(number)
        # After the last one, even if the clock has been set back.
        moment = max([time.time_ns(), *(int(name[:20]) + 1 for name in self.names())])
        path = self.folder / f"{moment:020}-{uuid.uuid4().hex[:8]}.json"
        content = {"column": column, "value": value.strip(), "uses": uses}
        write_document(path, content, version=FORMAT_VERSION)

    def undo(self, name: str) -> None:
        """By name, so that a repeated request, or another tab's, undoes no further edit."""
        if name in self.names():
            with writing(self.folder):
                (self.folder / f"{name}.json").unlink(missing_ok=True)


def edited(labels: pd.DataFrame, edits: Iterable[Edit]) -> pd.DataFrame:
    """A label that has been changed in the file since an edit stays as the file has it."""
    given: dict[str, np.ndarray] = {}
    changed: dict[str, np.ndarray] = {}
    for edit in edits:
        if edit.column not in given:
            given[edit.column] = _cells(labels, edit.column)
            changed[edit.column] = given[edit.column].copy()
        for was, listed in edit.uses.items():
            numbers = np.array(listed, np.intp)
            changed[edit.column][numbers[given[edit.column][numbers] == was]] = edit.value
    result = labels.copy(deep=False)
    for column, cells in changed.items():
        result[column] = pd.Categorical(cells)
    return result


def _cells(labels: pd.DataFrame, column: str) -> np.ndarray:
    return labels[column].to_numpy(object) if column in labels else np.full(len(labels), "", object)
