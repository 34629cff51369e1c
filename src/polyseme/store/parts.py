"""The store's top-level folders: the room that each takes, and emptying those that can be."""

import shutil
import uuid
from contextlib import suppress
from pathlib import Path

from polyseme.files import writing
from polyseme.store.folder import Store

#: Removed one by one, by name.
NAMED = {
    "sets": "activation sets",
    "checkpoints": "fine-tuned classifiers",
    "tuning": "unfinished fine-tunings",
    "edits": "labels that were given in the explorer",
}
#: Whatever is removed from these is made again by the next run that needs it.
CLEARABLE = {
    "corpora": "texts and labels",
    "generations": "finished searches of the generator",
    "scores": "finished judgements",
    "fits": "finished fits and findings of probes",
    "probes": "probes that were saved or applied",
    "answers": "predictions of checkpoints",
    "predictions": "scores, likeliest words and patches of language models",
    "maps": "the explorer's projections, and compact copies of layers",
    "models": "models' descriptions and tokenizers, without weights",
    "lookups": "the language of files, and the lemmas of their words",
    "onnx": "models exported for ONNX Runtime",
}


def size_bytes(folder: Path) -> int:
    total = 0
    for path in folder.rglob("*"):
        # Others may be writing.
        with suppress(FileNotFoundError):
            total += path.stat().st_size if path.is_file() else 0
    return total


def clear(store: Store, part: str) -> int:
    """Returns the bytes freed. A corpus stays as long as a set has its labels from it."""
    folder = store.root / part
    before = size_bytes(folder)
    with writing(folder):
        if part == "corpora":
            sets = map(store.set_folder, store.set_names())
            used = {name for own in sets for name in own.read_corpora()}
            for path in folder.glob("*.json"):
                if path.stem not in used:
                    path.unlink(missing_ok=True)
        else:
            # Renamed first, so that no reader meets half an export.
            with suppress(FileNotFoundError):
                folder.rename(store.root / f".removed-{uuid.uuid4().hex}")
            for doomed in store.root.glob(".removed-*"):
                shutil.rmtree(doomed)
    return before - size_bytes(folder)
