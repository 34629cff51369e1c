"""Measure a text file block by block, so that one past a limit is refused without being held.

Bytes that are no text are passed over here. What is measured is therefore at most what the reader
will find, and the reader checks again.
"""

from __future__ import annotations

import codecs
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from polyseme.readers import limits
from polyseme.readers.text import byte_blocks, is_regular


def text_blocks(path: Path, encoding: str | None) -> Iterator[str]:
    """With ``\\n`` line ends. Nothing for a pipe, or with an encoding that does not fit."""
    if not is_regular(path):
        return
    blocks = byte_blocks(path, limits.UNPACKED_BYTES)
    first = next(blocks, b"")
    encoding = encoding or _marked_encoding(first) or "utf-8"
    try:
        first[:4].decode(encoding, "ignore")  # Refuses a codec that is not for text, such as zip.
        for block in codecs.iterdecode(chain([first], blocks), encoding, "ignore"):
            yield block if "\n" in block else block.replace("\r", "\n")
    except (LookupError, UnicodeError):
        return


def _marked_encoding(content: bytes) -> str | None:
    # No other beginning is that of a mark for UTF-16 or UTF-32.
    if not content.startswith((b"\xff", b"\xfe", b"\0")):
        return None
    from bs4.dammit import EncodingDetector

    return EncodingDetector.strip_byte_order_mark(content)[1]


def beginning(path: Path, encoding: str | None) -> str:
    """At least as much as the longest row that a file may have, from its first character on."""
    text = ""
    for block in text_blocks(path, encoding):
        text = (text + block).lstrip("\ufeff")
        if len(text) > limits.ROW_CHARACTERS:
            break
    return text.replace("\r\n", "\n")


def check_lines(path: Path, encoding: str | None) -> int:
    """Refuse too many lines or too long a one. Returns the number of line ends."""
    ends = length = 0
    for block in text_blocks(path, encoding):
        first = block.find("\n")
        length += len(block) if first < 0 else first
        # A byte-order mark and a carriage return are no part of the row.
        limits.check(
            f"{path}, line {ends + 1}", length - 2, limits.ROW_CHARACTERS, "characters in a row"
        )
        if first >= 0:
            ends, length = ends + block.count("\n"), len(block) - block.rfind("\n") - 1
        limits.check(str(path), ends - 1, limits.ROWS, "rows")
    return ends


def check_cells(
    path: Path, encoding: str | None, columns: int, *, above: int, quotes: bool
) -> None:
    """Refuse too many rows for so many columns. ``above`` lines hold the title and the header.

    Empty rows are none, and with ``quotes`` neither are the further lines of a quoted cell.
    """
    rows, inside = -above, False
    for block in text_blocks(path, encoding):
        if quotes and (inside or '"' in block):
            pieces = block.split('"')
            block = "x".join(pieces[inside::2])
            inside ^= len(pieces) % 2 == 0
        rows += sum(1 for line in block.split("\n")[:-1] if line.strip(" \t\r,;|"))
        limits.check_table(str(path), rows, columns)
