"""Put tables together, and take rows out of them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from polyseme.corpus import Skipped
from polyseme.results import skipped_table

Tables = Mapping[str, pd.DataFrame]
#: One of ``table.to_dict("records")``.
Row = Mapping[Any, Any]


def of(table: pd.DataFrame, /, **values: object) -> pd.DataFrame:
    """The rows that have these values."""
    return table[np.logical_and.reduce([table[name] == v for name, v in values.items()])]


def stack(parts: Mapping[tuple[Any, ...], pd.DataFrame], keys: Sequence[str]) -> pd.DataFrame:
    """One table, with each part's key in its first columns."""
    return _joined(
        pd.concat([pd.DataFrame(dict(zip(keys, key, strict=True)), part.index), part], axis=1)
        for key, part in parts.items()
    )


def stack_runs(
    runs: Mapping[tuple[Any, ...], Tables], keys: Sequence[str]
) -> dict[str, pd.DataFrame]:
    """From each run's tables to one table of each name. A run need not have them all."""
    return {
        name: stack({key: own[name] for key, own in runs.items() if name in own}, keys)
        for name in dict.fromkeys(name for own in runs.values() for name in own)
    }


def stack_models(tables: Mapping[str, Tables]) -> dict[str, pd.DataFrame]:
    """From ``{model: {name: table}}`` to one table of each name, whose first column is ``model``.

    That is the form in which reports and grids expect a study's tables.
    """
    return stack_runs({(model,): own for model, own in tables.items()}, ["model"])


def skipped_by_file(files: Iterable[tuple[str, Iterable[Skipped]]]) -> pd.DataFrame:
    """The skipped rows of several files, with a column that says which each is in."""
    return _joined(skipped_table(rows).assign(file=name) for name, rows in files)


def _joined(parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """An empty part has no say in the columns' types."""
    every = list(parts)
    return pd.concat([part for part in every if len(part)] or every[:1], ignore_index=True)
