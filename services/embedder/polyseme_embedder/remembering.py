"""Keep in the store what opening a model has found, since it takes seconds to import transformers.

A model has one note. It holds all that it depends on, and is passed over if any of that changes.
"""

import json
import time
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any

from polyseme.activations import ModelInfo
from polyseme.corpus import digest
from polyseme.errors import StoreError
from polyseme.fingerprint import software
from polyseme.models.catalog import ADAPTER, ModelSource
from polyseme.store.documents import read_document, write_document
from polyseme_embedder.models import Model, open_model, tuning_record
from polyseme_embedder.tokenizing import SpanTokenizer

#: A file's times may be this coarse, so one that is younger could change and keep its state.
SETTLED_SECONDS = 2.0
# What is downloaded with the weights, later than the rest. The commit fixes those.
_WEIGHTS = ("model", "pytorch_model", "adapter_model", "generation_config")


@lru_cache(maxsize=8)
def recall_model(store: Path, source: ModelSource) -> Model:
    """As ``open_model`` gives it."""
    # A model that was lent has no state but its owner's.
    if type(source) is not ModelSource:
        return open_model(source)
    path = store / "models" / f"{digest([source.name, source.location])[:24]}.json"
    # A note that is missing, damaged or of a later release is only no help.
    with suppress(StoreError):
        note = read_document(path)
        if note.get("basis") == _basis(source):
            return _restored(source, note)
    settled = _is_settled(source)
    model = open_model(source)
    # Nor must a full or read-only store stop a run that needs no other writing.
    with suppress(StoreError):
        if settled:
            write_document(path, {"basis": _basis(source), **_noted(model)})
    return model


def _basis(source: ModelSource) -> Any:
    basis = {
        "source": asdict(source),
        "downloaded": [_downloaded(own) for own in (source, source.base) if own],
        "software": software(
            "polyseme", "polyseme_embedder", libraries=("transformers", "tokenizers")
        ),
    }
    return json.loads(json.dumps(basis))


def _downloaded(source: ModelSource) -> list[tuple[str, int, int]]:
    """Without a connection, a hub model's tokenizer is built from whichever files are there."""
    config = source.revision and source.file(ADAPTER if source.base else "config.json")
    if not config:
        return []
    files = (path for path in config.parent.iterdir() if not path.name.startswith(_WEIGHTS))
    return sorted((p.name, p.stat().st_size, p.stat().st_mtime_ns) for p in files if p.is_file())


def _is_settled(source: ModelSource) -> bool:
    states = (*source.state, *(source.base.state if source.base else ()))
    latest = max((changed for _, *facts in states for changed in facts[1:]), default=0)
    return time.time_ns() - latest > SETTLED_SECONDS * 1e9


def _noted(model: Model) -> dict[str, Any]:
    return {
        "info": asdict(model.info),
        "tokenizer": model.tokenizer.saved(),
        "rebuilt": model.rebuilt and model.rebuilt.saved(),
        "others": {
            name: getattr(model, name)
            for name in ("start_id", "misread_digest", "converted", "classes")
        },
    }


def _restored(source: ModelSource, note: dict[str, Any]) -> Model:
    return Model(
        source=source,
        info=ModelInfo(**note["info"]),
        tokenizer=SpanTokenizer.restored(note["tokenizer"]),
        checkpoint=tuning_record(source),
        rebuilt=note["rebuilt"] and SpanTokenizer.restored(note["rebuilt"]),
        **note["others"],
    )
