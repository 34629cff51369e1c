"""A text's tokens, with offsets that leave white space out."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from polyseme.activations import Token

_WORD_START_MARKS = ("▁", "Ġ")


@dataclass(frozen=True)
class Tokens(Sequence[Token]):
    """As columns, in a tenth of the memory of a list and with no object to make for each."""

    pieces: list[str] = field(default_factory=list)
    starts: "array[int]" = field(default_factory=lambda: array("i"))
    ends: "array[int]" = field(default_factory=lambda: array("i"))

    def __len__(self) -> int:
        return len(self.pieces)

    def __iter__(self) -> Iterator[Token]:
        return map(Token, self.pieces, self.starts, self.ends)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return Tokens(self.pieces[at], self.starts[at], self.ends[at])
        return Token(self.pieces[at], self.starts[at], self.ends[at])

    def add(self, text: str, piece: str, start: int, end: int) -> None:
        """From a tokenizer's offsets. A token that covers only white space gets an empty span."""
        covered = text[start:end]
        bare = covered.strip()
        # A bare word-start mark is given the offsets of the character after it.
        if not bare or (piece in _WORD_START_MARKS and covered != piece):
            end = start
        elif bare != covered:
            start += covered.index(bare)
            end = start + len(bare)
        self.pieces.append(piece)
        self.starts.append(start)
        self.ends.append(end)


class Encoded(NamedTuple):
    """A text without special tokens."""

    ids: list[int]
    tokens: Tokens
