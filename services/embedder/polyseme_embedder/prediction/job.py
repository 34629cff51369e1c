"""What the engine lends a kind of prediction: the model, the corpus and a place in the store."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import pandas as pd

from polyseme.activations import EmbedSettings
from polyseme.analyses import Findings
from polyseme.corpus import Example, targets_digest
from polyseme.models.text_limit import refuse_long
from polyseme.progress import OnProgress, Progress
from polyseme.requests.prediction import CheckHead, Prediction
from polyseme.settings.parsing import plain
from polyseme.store import Store
from polyseme.store.predictions import Columns, PredictionFolder
from polyseme_embedder.models import Model
from polyseme_embedder.passes import Kind
from polyseme_embedder.prediction.refusing import declares_head
from polyseme_embedder.tokenizing import Frame

if TYPE_CHECKING:
    from polyseme_embedder.network import Network
    from polyseme_embedder.prediction.head import Head

Piece = TypeVar("Piece")
Own = TypeVar("Own", bound=Kind[Any])


@dataclass
class Job:
    request: Prediction
    model: Model
    #: As they take effect on this model.
    settings: EmbedSettings
    store: Store
    #: Loads the weights, unless they are in memory.
    load: Callable[[], tuple[Network, Head]]
    on_progress: OnProgress
    _progress: Progress | None = field(default=None, init=False)

    @property
    def causal(self) -> bool:
        return self.model.info.kind == "decoder"

    @cached_property
    def frame(self) -> Frame:
        """A causal model never sees what follows a text."""
        frame = self.model.frame(self.settings)
        return Frame(frame.before) if self.causal else frame

    @cached_property
    def mask_id(self) -> int:
        found = self.model.tokenizer.backend.token_to_id(self.model.info.mask_token)
        assert found is not None, "a model without a mask is causal, or has been refused"
        return found

    @cached_property
    def examples(self) -> list[Example]:
        examples = self.store.read_corpus(self.request.corpus)
        refuse_long((example.text for example in examples), "examples")
        return examples

    def fill(
        self,
        pieces: Sequence[Piece],
        compute: Callable[[Piece], Columns],
        stage: str,
        deciding: Sequence[object] = (),
    ) -> dict[str, pd.DataFrame]:
        """The tables of all pieces, joined. Only those that the store lacks are computed.

        The model, the request, the texts and spans and the pieces name the folder. ``deciding``
        is whatever else decides a value, such as labels or the version of a method.
        """
        info, settings = self.model.info, self.settings
        asked = plain(self.request) | {
            "model": (info.weights_digest, info.tokenizer_digest, self.frame.before),
            "corpus": targets_digest(self.examples),
            "window": settings.window,
            "start_token": settings.start_token,
        }
        folder = PredictionFolder(self.store, self.request.kind, asked, pieces, deciding)
        joined: Columns = {}
        for number, piece in enumerate(pieces):
            if (tables := folder.read(number)) is None:
                self._progress = Progress(stage, number, len(pieces), "shards")
                tables = compute(piece)
                folder.write(number, tables)
            for name, columns in tables.items():
                for column, values in columns.items():
                    joined.setdefault(name, {}).setdefault(column, []).extend(values)
        if self._progress:
            self.on_progress(self._progress._replace(done=len(pieces)))
            self._progress = None
        return {name: pd.DataFrame(columns) for name, columns in joined.items()}

    def run(self, make: Callable[[Head], Own]) -> Own:
        """Take a kind's passes through the model. It can be cancelled between batches."""
        network, head = self.load()
        kind = make(head)
        network.run(kind, lambda: self.on_progress(self._progress) if self._progress else None)
        return kind


def check_head(request: CheckHead, job: Job) -> Findings:
    if not declares_head(job.model):
        job.load()
    return Findings({"head": pd.DataFrame({"kind": ["causal" if job.causal else "masked"]})})
