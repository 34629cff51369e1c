"""A set's corpus as tables. They are kept as Parquet, which opens far sooner than its JSON."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from polyseme.analyses import Findings
from polyseme.progress import OnProgress, Progress
from polyseme.store import Store
from polyseme_analyzer.mapping.kept import Kept
from polyseme_analyzer.mapping.requests import UsesRequest

_TABLES = ("texts", "uses", "spans", "labels")


def list_uses(store: Store, request: UsesRequest, on_progress: OnProgress) -> Findings:
    """``corpus`` has its name. ``uses`` and ``labels`` have a row for each example.

    ``uses`` gives the position in ``texts``, the row, the line and the sentence's extent, which
    is -1 where the text is the sentence. ``spans`` has example, start and end.
    """
    kept = Kept(store, request.activation_set)
    held = (own for own in kept.set.corpora[::-1] if store.has_corpus(own))
    corpus = request.corpus or next(held, "")
    folder = kept.folder(f"uses-{corpus}", partial(_write, kept, corpus, on_progress))
    tables = {name: pd.read_parquet(folder / f"{name}.parquet") for name in _TABLES}
    return Findings({"corpus": pd.DataFrame({"corpus": [corpus]}), **tables})


def _write(kept: Kept, corpus: str, on_progress: OnProgress, folder: Path) -> None:
    on_progress(Progress("Reading the sentences", 0, 2, "steps"))
    _, examples = kept.store.open_labelled(kept.set.name, corpus)
    on_progress(Progress("Reading the sentences", 1, 2, "steps"))
    texts: dict[str, int] = {}
    uses = [
        (texts.setdefault(e.text, len(texts)), e.row, e.line, *(e.sentence or (-1, -1)))
        for e in examples
    ]
    spans = [(number, *span) for number, e in enumerate(examples) for span in e.spans]
    names = dict.fromkeys(name for example in examples for name in example.labels)
    labels = {name: pd.Categorical([e.labels.get(name, "") for e in examples]) for name in names}
    tables = {
        "texts": pd.DataFrame({"text": list(texts)}),
        "uses": pd.DataFrame(
            np.array(uses), columns=["text", "row", "line", "sentence_start", "sentence_end"]
        ),
        "spans": pd.DataFrame(np.array(spans), columns=["example", "start", "end"]),
        "labels": pd.DataFrame(labels),
    }
    for name, table in tables.items():
        table.to_parquet(folder / f"{name}.parquet", index=False)
    on_progress(Progress("Reading the sentences", 2, 2, "steps"))
