"""Tables whose cells have types: DataFrames and Parquet files."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from polyseme.errors import InputError
from polyseme.readers import limits
from polyseme.readers.records import Record, Table, build_table, cell_text
from polyseme.readers.text import read_bytes

if TYPE_CHECKING:
    import pyarrow.parquet as pq

#: Few, because a value that a file stores once can fill every row of a batch.
_BATCH_ROWS = 256
_TEXTS = (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())


def frame_table(frame: pd.DataFrame) -> Table:
    limits.check_table("the DataFrame", *frame.shape)
    rows = frame.itertuples(index=False, name=None)
    records = (Record(0, [cell_text(value) for value in row]) for row in rows)
    header = [str(name) for name in frame.columns]
    return build_table("the DataFrame", header, records, {"format": "DataFrame"})


def read_parquet(path: Path) -> Table:
    import pyarrow.parquet as pq

    source = str(path)
    content = read_bytes(path)
    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        # pandas saves an index without a name as a column.
        header = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
        limits.check_table(source, file.metadata.num_rows, len(header))
        _check_groups(source, file.metadata)
        _check_texts(source, content, file.schema_arrow)
        return build_table(source, header, _records(source, file, header), {"format": "Parquet"})
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise InputError(f"{source} is not a Parquet file that can be read: {error}") from error


def _check_groups(source: str, metadata: pq.FileMetaData) -> None:
    unpacked = 0
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        unpacked += group.total_byte_size
        limits.check(source, unpacked, limits.UNPACKED_BYTES, "bytes unpacked")
        # The items of a list count too, and equal ones take no room in the file.
        values = sum(group.column(at).num_values for at in range(group.num_columns))
        rows = max(group.num_rows, 1)
        limits.check(source, values // rows, limits.ROW_CHARACTERS, "characters in a row")
        limits.check(source, group.total_byte_size // rows, limits.SPELLED_ROW, "bytes in a row")


def _check_texts(source: str, content: bytes, schema: pa.Schema) -> None:
    """Add up the texts without spelling them out, since one value can fill a column."""
    import pyarrow.parquet as pq

    names = [field.name for field in schema if _is_text(field.type)]
    file = pq.ParquetFile(pa.BufferReader(content), read_dictionary=names)
    size = 0
    for batch in file.iter_batches(columns=names):
        for column in filter(lambda each: pa.types.is_dictionary(each.type), batch.columns):
            lengths = pc.binary_length(column.dictionary).take(column.indices)
            size += pc.sum(lengths).as_py() or 0
            limits.check(source, size, limits.UNPACKED_BYTES, "bytes unpacked")
            longest = pc.max(lengths).as_py() or 0
            limits.check(source, longest // 4, limits.ROW_CHARACTERS, "characters in a row")


def _is_text(kind: pa.DataType) -> bool:
    return (kind.value_type if pa.types.is_dictionary(kind) else kind) in _TEXTS


def _records(source: str, file: pq.ParquetFile, header: list[str]) -> Iterator[Record]:
    characters = 0
    for batch in file.iter_batches(_BATCH_ROWS, columns=header):
        for row in zip(*(column.to_pylist() for column in batch.columns), strict=True):
            cells = [cell_text(value) for value in row]
            characters += sum(map(len, cells))
            limits.check(source, characters, limits.UNPACKED_BYTES, "bytes unpacked")
            yield Record(0, cells)
