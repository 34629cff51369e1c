"""A DataFrame as an Arrow stream. Dtypes and every bit of a float survive."""

import pandas as pd
import pyarrow as pa


def to_arrow(frame: pd.DataFrame) -> memoryview:
    table, sink = pa.Table.from_pandas(frame), pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return memoryview(sink.getvalue())


def from_arrow(data: bytes) -> pd.DataFrame:
    table = pa.ipc.open_stream(data).read_all()
    # Copied, because pandas would otherwise share Arrow's read-only memory.
    frame: pd.DataFrame = table.to_pandas().copy()
    # Arrow gives a column of Python objects the type of its contents, and pandas keeps that.
    for column in table.schema.pandas_metadata["columns"]:
        name = column["name"]
        if column["numpy_type"] == "object" and name in frame.columns:
            frame[name] = pd.Series(table[name].to_pylist(), frame.index, dtype=object)
    return frame
