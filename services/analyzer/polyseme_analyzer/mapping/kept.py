"""What has been computed for a set's maps: folders under ``maps/SET``, each with its hashes."""

import shutil
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from polyseme.errors import DamagedError
from polyseme.files import PARTIAL_SUFFIX, writing
from polyseme.store import Store
from polyseme.store.folder import checked_name
from polyseme.store.hashed_folders import folder_damage, record_files

_RECORD = "record.json"
#: Two callers who want the same folder compute it once. Other processes may double the work.
_MAKING: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)


class Kept:
    def __init__(self, store: Store, activation_set: str) -> None:
        self.store = store
        #: Asked for first, so that nothing is served of a set that has gone.
        self.set = store.set_folder(activation_set)
        self._root = store.root / "maps" / self.set.name

    def find(self, name: str) -> Path | None:
        """The folder, if it is there and as it was written."""
        folder = self._root / checked_name(name)
        return None if folder_damage(folder / _RECORD) else folder

    def folder(self, name: str, write: Callable[[Path], object]) -> Path:
        """``write`` fills an empty folder, unless a sound one is there."""
        folder = self._root / checked_name(name)
        with _MAKING[folder]:
            if not self.find(name):
                self._make(folder, write)
        if not self.find(name):
            raise DamagedError(f"{folder} could not be kept. Try again")
        return folder

    def _make(self, folder: Path, write: Callable[[Path], object]) -> None:
        with writing(folder):
            self._root.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(PARTIAL_SUFFIX, ".", self._root) as scratch:
                (draft := Path(scratch, folder.name)).mkdir()
                write(draft)
                record_files(draft / _RECORD)
                # Another process may have finished first, before this check or after it.
                if not self.find(folder.name):
                    shutil.rmtree(folder, ignore_errors=True)
                    with suppress(OSError):
                        draft.rename(folder)
