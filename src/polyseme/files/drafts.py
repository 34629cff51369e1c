"""Replace several files of a folder in one step, and touch none of its others.

Exchanging the folder itself would fail for a mount point, strand a shell that sits in it, and have
to carry the user's files along. So each name becomes, for a moment, a symbolic link through
``current`` to the file that it had. One rename points ``current`` at the new files, which then
take the links' places. No other step changes what a name reads as, so a kill can come anywhere.
"""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from polyseme.errors import InputError, StoreError
from polyseme.files import sync_file, writing

T = TypeVar("T")


@contextmanager
def replacing(main: Path) -> Iterator["Draft"]:
    """Give a draft of ``main`` and the files that go with it, and publish it if nothing is raised.

    Writers of one ``main`` take turns, and each first clears up after any that was killed.
    """
    from filelock import FileLock

    draft = Draft(main)
    with writing(main):
        main.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(draft.lock):
            try:
                draft.clear()
                draft.folder.mkdir(parents=True)
                yield draft
                draft.publish()
            finally:
                draft.clear()
                # Only its holder may remove a lock's file. Windows refuses even that.
                with suppress(OSError):
                    draft.lock.unlink()


def read_whole(main: Path, read: Callable[[], T]) -> T:
    """Call ``read`` again if the files were replaced meanwhile. A reader needs no lock."""
    failed_at = None
    while True:
        before = _version(main)
        try:
            found = read()
        except InputError:
            # Once is no proof: a link can be followed just as its file takes its place.
            if failed_at == before == _version(main):
                raise
            failed_at = before
        else:
            if before == _version(main):
                return found


def _version(path: Path) -> tuple[int, ...]:
    try:
        stat = path.stat()
    except OSError:
        return ()
    return stat.st_ino, stat.st_mtime_ns, stat.st_size


class Draft:
    def __init__(self, main: Path) -> None:
        self._home, self._main = main.parent, Path(main.name)
        self.lock = main.with_name(f".{main.name}.lock")
        self.workspace = main.with_name(f".{main.name}.saving")
        #: Where the new files are written, laid out as they will be.
        self.folder = self.workspace / "new"
        self._old, self._current = self.workspace / "old", self.workspace / "current"
        self._dropped: set[Path] = set()

    def write(self, name: str, content: bytes) -> None:
        _with_parent(self.folder / name).write_bytes(content)

    def drop(self, paths: Iterable[Path]) -> None:
        """These earlier files go in the same step, unless the draft has new ones for them."""
        self._dropped |= {path.relative_to(self._home) for path in paths if path.is_file()}

    def publish(self) -> None:
        written = _names_in(self.folder)
        for name in written:
            if (self._home / name).is_dir():
                raise StoreError(f"cannot write {self._home / name}: it is a folder")
            sync_file(self.folder / name)
        names = self._main_last(written | self._dropped)
        if names == [self._main]:
            (self.folder / self._main).replace(self._home / self._main)
            return
        try:
            self._switch_by_links(names)
        except OSError:
            # Windows, FAT and mounted buckets have no such links.
            self._settle()
            self._current.unlink(missing_ok=True)
            self._switch_by_moving(names)

    def clear(self) -> None:
        """Finish a switch that was made, or undo one that was only begun."""
        if self.workspace.exists():
            self._settle()
            shutil.rmtree(self.workspace)

    def _switch_by_links(self, names: list[Path]) -> None:
        self._old.mkdir()
        for name in names:
            if (path := self._home / name).exists():
                _with_parent(self._old / name).hardlink_to(path.resolve())
        self._link(self._current, self._old.name)
        for name in names:
            self._link(_with_parent(self._home / name), self._way_to(name))
        self._link(self._current, self.folder.name)

    def _switch_by_moving(self, names: list[Path]) -> None:
        """Every old file leaves before a new one comes. ``main`` leaves first, and comes last."""
        for name in reversed(names):
            if os.path.lexists(self._home / name):
                shutil.move(self._home / name, _with_parent(self._old / name))
        self.folder.rename(self._current)

    def _settle(self) -> None:
        """Put the files that count in their places. One that a person has put there stays."""
        source = self._current if self._current.exists() else self._old
        known = _names_in(self._old) | _names_in(self.folder) | _names_in(source)
        for name in self._main_last(known):
            path, file = self._home / name, source / name
            if path.is_symlink() and path.readlink() == Path(self._way_to(name)):
                if file.exists():
                    file.replace(path)
                else:
                    path.unlink()
            elif os.path.lexists(file) and not os.path.lexists(path):
                shutil.move(file, _with_parent(path))
        # Before ``current`` goes, or what is left in it would count again.
        if self._old.exists():
            shutil.rmtree(self._old)

    def _link(self, path: Path, target: str) -> None:
        link = self.workspace / "link"
        link.symlink_to(target)
        link.replace(path)

    def _way_to(self, name: Path) -> str:
        """Relative, so that the folder can be moved, or mounted elsewhere."""
        through = self.workspace.resolve() / self._current.name / name
        return os.path.relpath(through, (self._home / name).parent.resolve())

    def _main_last(self, names: set[Path]) -> list[Path]:
        return sorted(names, key=lambda name: (name == self._main, name))


def _names_in(folder: Path) -> set[Path]:
    return {
        Path(parent, name).relative_to(folder)
        for parent, _, names in os.walk(folder)
        for name in names
    }


def _with_parent(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
