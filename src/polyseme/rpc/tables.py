"""DataFrames as Arrow streams, in chunks. Dtypes and every bit of a float survive."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

import pandas as pd

from polyseme.files.arrow import from_arrow, to_arrow
from polyseme.results.tables import to_csv
from polyseme.rpc.chunks import CHUNK_BYTES, slices
from polyseme.v1.transport_pb2 import TableChunk


def table_chunks(tables: Mapping[str, pd.DataFrame]) -> Iterator[TableChunk]:
    for name, frame in tables.items():
        for data in slices(to_arrow(frame)):
            yield TableChunk(name=name, data=data)


def csv_chunks(tables: Mapping[str, pd.DataFrame]) -> Iterator[TableChunk]:
    """For a caller without Arrow: the text that a result's folder would hold."""
    size = CHUNK_BYTES // 4  # A character has up to four bytes.
    for name, frame in tables.items():
        text = to_csv(frame).decode()
        for start in range(0, len(text), size):
            yield TableChunk(name=name, csv=text[start : start + size])


def read_tables(chunks: Iterable[TableChunk]) -> dict[str, pd.DataFrame]:
    return {
        name: from_arrow(b"".join(chunk.data for chunk in run))
        for name, run in groupby(chunks, lambda chunk: chunk.name)
    }
