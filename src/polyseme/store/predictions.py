"""What a model predicted for a corpus, in numbered shards. Each is published by rename."""

import logging
from typing import Any

from polyseme.corpus import digest
from polyseme.errors import DamagedError
from polyseme.store.documents import read_document, write_document
from polyseme.store.folder import Store

log = logging.getLogger(__name__)

#: By table and column, values that JSON can hold.
Columns = dict[str, dict[str, list[Any]]]


class PredictionFolder:
    def __init__(self, store: Store, kind: str, *deciding: object) -> None:
        """``deciding`` is all that decides the shards' contents."""
        self.path = store.root / "predictions" / f"{kind}-{digest(deciding)[:24]}"

    def read(self, number: int) -> Columns | None:
        """None if the shard has yet to be computed."""
        path = self.path / f"{number:06}.json"
        try:
            return read_document(path).get("tables") if path.exists() else None
        except DamagedError as error:
            log.warning("%s. It is computed again", error)
            return None

    def write(self, number: int, tables: Columns) -> None:
        write_document(self.path / f"{number:06}.json", {"tables": tables})
