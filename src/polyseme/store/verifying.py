"""Find what is damaged in a store. Each fault is a sentence that names its file."""

import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from polyseme.errors import DamagedError, NotFoundError, StoreError
from polyseme.files import file_digest
from polyseme.store.corpora import read_corpus
from polyseme.store.documents import read_document
from polyseme.store.folder import Store
from polyseme.store.hashed_folders import folder_damage
from polyseme.store.sets import LABELS, MANIFEST, SetFolder


def set_faults(store: Store, name: str) -> list[str]:
    try:
        folder = store.set_folder(name)
        faults, info = folder.damage(), folder.info()
    except StoreError as error:
        return [str(error)]
    faults += _label_faults(store, folder)
    if not info.complete:
        return faults or [f"unfinished: {info.published_shards} of {info.shards} shards"]
    documents = (folder.path / MANIFEST, folder.path / LABELS)
    return faults + [f"{path} is missing" for path in documents if not path.exists()]


def _label_faults(store: Store, folder: SetFolder) -> list[str]:
    try:
        corpora = folder.read_corpora()
    except StoreError as error:
        return [str(error)]
    faults = []
    for corpus in corpora:
        try:
            store.read_corpus(corpus)
        except NotFoundError:
            faults.append(f"{folder.path / LABELS} names the corpus {corpus}, which is missing")
        except StoreError as error:
            faults.append(str(error))
    return faults


def part_faults(store: Store) -> Iterator[tuple[str, str]]:
    """In the parts that are neither sets nor checkpoints, each with its part's name."""
    for part, (pattern, check) in _CHECKS.items():
        for path in sorted((store.root / part).glob(pattern)):
            try:
                check(path)
            except (StoreError, OSError) as error:
                # Others may be removing files.
                if path.exists():
                    yield part, str(error)


def _check_probe(path: Path) -> None:
    if not file_digest(path).startswith(path.stem):
        raise DamagedError(f"{path} is damaged: it no longer has its hash")


def _check_archive(path: Path) -> None:
    try:
        with ZipFile(path) as archive:
            for member in archive.infolist():
                archive.read(member)
    except (BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError) as error:
        raise DamagedError(f"{path} is damaged: {error}") from error


def _check_folder(record: str, folder: Path) -> None:
    if damage := folder_damage(folder / record):
        raise DamagedError("; ".join(damage))


_CHECKS: dict[str, tuple[str, Callable[[Path], object]]] = {
    "corpora": ("*.json", read_corpus),
    "generations": ("**/*.json", read_document),
    "scores": ("**/*.json", read_document),
    "answers": ("**/*.json", read_document),
    "predictions": ("*/*.json", read_document),
    "models": ("*.json", read_document),
    "lookups": ("*.json", read_document),
    "probes": ("*.safetensors", _check_probe),
    "fits": ("*.npz", _check_archive),
    "onnx": ("[!.]*", partial(_check_folder, "export.json")),
    "maps": ("*/[!.]*", partial(_check_folder, "record.json")),
    "edits": ("*/*.json", read_document),
}
