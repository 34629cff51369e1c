"""Texts, the targets marked in them, and their labels."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from polyseme.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


class Span(NamedTuple):
    """A half-open range of Unicode code points."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Example:
    """One target in one text. It gets one vector, pooled over the tokens of all its spans."""

    text: str
    spans: tuple[Span, ...]
    labels: Mapping[str, str] = field(default_factory=dict)
    #: The input row that it came from, counted from 0. A row can give several examples.
    row: int = 0
    #: The line of the file where that row starts, counted from 1; 0 when there is no file.
    line: int = 0
    #: The part of the text that is the target's sentence, when context surrounds it.
    sentence: Span | None = None

    def __post_init__(self) -> None:
        if not self.spans:
            raise InputError(f"row {self.row}: a target needs at least one span")
        floor = 0
        for start, end in self.spans:
            if not floor <= start < end <= len(self.text):
                raise InputError(
                    f"row {self.row}: the span {start} to {end} is empty, out of order, "
                    f"or outside a text of {len(self.text)} characters"
                )
            floor = end

    @property
    def extent(self) -> Span:
        """From the start of the first span to the end of the last."""
        return Span(self.spans[0][0], self.spans[-1][1])

    @property
    def surface(self) -> str:
        """The target as written, with a space between its spans."""
        return " ".join(self.text[start:end] for start, end in self.spans)


class Skipped(NamedTuple):
    """An input row that could not be used, and why."""

    row: int
    line: int
    reason: str
    text: str = ""


@dataclass(frozen=True)
class Corpus:
    """What a reader made of a file. Only the examples are stored or sent to a service."""

    examples: Sequence[Example]
    #: The file's name, for messages.
    source: str = "the corpus"
    skipped: Sequence[Skipped] = ()
    warnings: Sequence[str] = ()
    #: How the file was understood (format, encoding, columns), in words for people.
    reading: Mapping[str, str] = field(default_factory=dict)
    #: The label that names the targets, if one does.
    target_column: str | None = None
    #: The input's own columns, if it was a table: ``table.iloc[example.row]`` is the row.
    table: pd.DataFrame | None = field(default=None, compare=False, repr=False)
    #: Whether a model's mask token in its texts stands for the mask.
    mask_token: bool = False
    #: By row, what is odd about one that was used all the same. ``warnings`` sums these up.
    doubts: Mapping[int, Sequence[str]] = field(default_factory=dict)
    #: Whether each row is a pair of uses. It then gives two examples, one after the other, with
    #: the labels ``pair`` and ``side``.
    paired: bool = False
    #: The skipped rows whose cells in ``table`` cannot be trusted.
    malformed: frozenset[int] = frozenset()
    #: If a filter chose its examples, those that it chose among.
    whole: Sequence[Example] = field(default=(), compare=False, repr=False)

    @property
    def label_names(self) -> list[str]:
        return list(dict.fromkeys(name for example in self.examples for name in example.labels))


def name_aside(name: str, taken: Container[str]) -> str:
    """For an input's column whose own name is needed: ``input_NAME``, or the next that is free."""
    free = f"input_{name}"
    while free in taken:
        free = f"input_{free}"
    return free


def place(row: int, line: int) -> str:
    """Where a user finds a row: its line in a file, or its position in a DataFrame."""
    return f"line {line}" if line else f"row {row}"


def describe_skipped(source: str, skipped: Skipped) -> str:
    """Name the file, the line and the cause."""
    return f"{source}, {place(skipped.row, skipped.line)}: {skipped.reason}"


def digest(parts: Iterable[object]) -> str:
    """A SHA-256 of JSON values, the same on every machine."""
    sha, encode = hashlib.sha256(), json.JSONEncoder(sort_keys=True).encode
    for part in parts:
        sha.update(encode(part).encode() + b"\n")
    return sha.hexdigest()


def targets_digest(examples: Iterable[Example]) -> str:
    """A hash of the texts and spans alone, so that corrected labels keep their vectors."""
    key = cache(_text_key)
    return digest((key(example.text), example.spans) for example in examples)


def _text_key(text: str) -> object:
    """A long text is hashed once, and not again for each of its many targets."""
    return text if len(text) <= 4096 else {"sha256": digest([text])}
