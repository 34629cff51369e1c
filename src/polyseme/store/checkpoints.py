"""Fine-tuned classifiers in the store. Each is a model folder that transformers can open."""

import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from polyseme.errors import DamagedError, InputError, NotFoundError
from polyseme.files import writing
from polyseme.requests.tuning import CheckpointInfo
from polyseme.store.documents import read_document
from polyseme.store.folder import Store
from polyseme.store.hashed_folders import folder_damage, record_files

RECORD = "polyseme.json"
_NAME = re.compile(r"tuned-[0-9a-f]{16}")


def checkpoint_name(digest: str) -> str:
    return f"tuned-{digest[:16]}"


def is_checkpoint_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


def read_checkpoint(folder: Path) -> CheckpointInfo:
    from pydantic import TypeAdapter, ValidationError

    path = folder / RECORD
    try:
        return TypeAdapter(CheckpointInfo).validate_python(read_document(path).get("checkpoint"))
    except ValidationError as error:
        raise DamagedError(f"{path} is damaged: it does not describe a checkpoint") from error


def checkpoint_damage(folder: Path) -> list[str]:
    """Each file that is missing or has changed, in words."""
    try:
        read_checkpoint(folder)
    except DamagedError as error:
        return [str(error)]
    return folder_damage(folder / RECORD)


class Checkpoints:
    def __init__(self, store: Store) -> None:
        self._finished = store.root / "checkpoints"
        self._begun = store.root / "tuning"
        self._answers = store.root / "answers"

    def names(self) -> list[str]:
        """Finished or begun."""
        paths = (*self._finished.glob("*"), *self._begun.glob("*"))
        return sorted({path.name for path in paths if is_checkpoint_name(path.name)})

    def has(self, name: str) -> bool:
        return (self._finished / _checked(name)).is_dir()

    def folder(self, name: str) -> Path:
        if not self.has(name):
            raise NotFoundError(f"the store has no checkpoint {name}")
        return self._finished / name

    def workspace(self, name: str) -> Path:
        """Where a run keeps what it needs to resume. Publishing the checkpoint clears it."""
        return self._begun / _checked(name)

    def answers(self, name: str) -> Path:
        """Where a checkpoint's predictions are kept."""
        return self._answers / _checked(name)

    @contextmanager
    def publishing(self, info: CheckpointInfo) -> Iterator[Path]:
        """Give a folder to write the model to, then record it and rename it into place."""
        draft = self.workspace(info.name) / uuid.uuid4().hex
        final = self._finished / info.name
        try:
            with writing(final):
                draft.mkdir(parents=True)
                yield draft
                record_files(draft / RECORD, checkpoint=asdict(info))
                self._finished.mkdir(exist_ok=True)
                # Another writer may have finished the same run first.
                if not final.is_dir():
                    draft.rename(final)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        shutil.rmtree(draft.parent, ignore_errors=True)

    def remove(self, name: str) -> None:
        """Finished or not. Removing one that is not there does nothing."""
        workspace = self.workspace(name)
        with writing(self._finished / name):
            if self.has(name):
                # Renamed first, so that no reader meets half a checkpoint.
                workspace.mkdir(parents=True, exist_ok=True)
                self.folder(name).rename(workspace / uuid.uuid4().hex)
            for folder in (workspace, self.answers(name)):
                if folder.is_dir():
                    shutil.rmtree(folder)


def _checked(name: str) -> str:
    if not is_checkpoint_name(name):
        raise InputError(f"{name[:100]!r} is not a checkpoint's name: tuned- and 16 hex digits")
    return name
