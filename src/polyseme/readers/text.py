"""The one place where a file's bytes become text."""

from __future__ import annotations

import gzip
import io
import logging
import os
import re
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from polyseme.errors import InputError
from polyseme.readers import limits

#: Less than a row may have, so that no row past that limit lies inside one block.
_BLOCK = 2**18
_USUAL = ("utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be", "cp1252")
# It would log a line of its own before our error.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


class Decoded(NamedTuple):
    """A file's text, with ``\\n`` line ends and no byte-order mark."""

    text: str
    encoding: str
    warnings: tuple[str, ...] = ()


def read_text(path: str | PathLike[str], encoding: str | None = None) -> str:
    """A file's text. Split it at ``\\n``: ``splitlines`` also cuts at characters in sentences."""
    return decode(Path(path), encoding).text


def read_settings_text(path: Path) -> str:
    """The text of a file that people write by hand, and whose parser is too slow for a big one."""
    _check_size(path, limits.SETTINGS_BYTES)
    return read_text(path)


def decode(path: Path, encoding: str | None = None) -> Decoded:
    """Read UTF-8, UTF-16 with a mark or Windows-1252, or else the encoding that is named."""
    content = read_bytes(path)
    text, used = _as_named(path, content, encoding) if encoding else _as_usual(path, content)
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if (nul := text.find("\0")) >= 0:
        raise InputError(
            f"{path}, line {_line(text, nul)}: a NUL character, so this is no plain text. "
            "If it is UTF-16 without a mark, pass --encoding utf-16-le"
        )
    return Decoded(text, used, _doubt(path, text) if used == "cp1252" and not encoding else ())


def read_bytes(path: Path) -> bytes:
    """A file's bytes, unpacked if its name ends in ``.gz``."""
    _check_size(path, limits.UNPACKED_BYTES)
    content = io.BytesIO()
    content.writelines(byte_blocks(path, limits.UNPACKED_BYTES))
    return content.getvalue()


def byte_blocks(path: Path, limit: int) -> Iterator[bytes]:
    try:
        with gzip.open(path) if _is_packed(path) else path.open("rb") as file:
            limits.check(str(path), path.stat().st_size, limit, "bytes")
            size = 0
            while block := file.read(_BLOCK):
                size += len(block)
                limits.check(str(path), size, limit, "bytes unpacked")
                yield block
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {path}: {cause}") from error


def is_regular(path: Path) -> bool:
    """Whether it can be read twice, which a pipe cannot."""
    return os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises on too long a name)


def check_noted_size(path: Path) -> None:
    """gzip ends in its unpacked size. Damage can feign that, so a large one is counted."""
    if is_regular(path) and _is_packed(path) and path.stat().st_size > 4:
        with path.open("rb") as file:
            file.seek(-4, os.SEEK_END)
            if int.from_bytes(file.read(), "little") > limits.UNPACKED_BYTES:
                _check_size(path, limits.UNPACKED_BYTES)


def _check_size(path: Path, limit: int) -> None:
    """Run through a file without holding it, unless its size on disk tells enough."""
    if is_regular(path) and (_is_packed(path) or path.stat().st_size > limit):
        deque(byte_blocks(path, limit), maxlen=0)


def _is_packed(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def format_suffix(path: Path) -> str:
    """The suffix that tells the format: ``.csv`` for ``items.CSV.gz``."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def format_stem(path: Path) -> str:
    """What stands before that suffix: ``items``."""
    return Path(path.stem if _is_packed(path) else path.name).stem


def _as_usual(path: Path, content: bytes) -> tuple[str, str]:
    with suppress(UnicodeError):
        return content.decode("utf-8-sig"), "utf-8"
    from bs4.dammit import UnicodeDammit

    # Deterministic, unlike a statistical guess: the same bytes always give the same text.
    result = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
    used = result.original_encoding or "utf-8"
    if (
        result.unicode_markup is None
        or result.contains_replacement_characters
        or used not in _USUAL
    ):
        raise InputError(
            f"{path} is not text in UTF-8, UTF-16 or Windows-1252. "
            "Save it as UTF-8, or name its encoding with --encoding"
        )
    return result.unicode_markup, used


def _as_named(path: Path, content: bytes, encoding: str) -> tuple[str, str]:
    try:
        return content.decode(encoding), encoding
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None
    except UnicodeError as error:
        raise InputError(f"{path} is not text in {encoding}: {error}") from error


def _line(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _doubt(path: Path, text: str) -> tuple[str, ...]:
    """Nearly any bytes are valid Windows-1252, so only a person can tell that it was right."""
    first = re.search(r"[^\x00-\x7f]", text)
    at = first.start() if first else 0
    line = _line(text, at)
    sample = text[max(text.rfind("\n", 0, at) + 1, at - 20) : at + 20].partition("\n")[0]
    return (
        f"{path} is not UTF-8 and was read as Windows-1252, so that line {line} has {sample!r}. "
        "If that is wrong, name the encoding with --encoding",
    )
