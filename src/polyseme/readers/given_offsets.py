"""The offsets of a table's rows, in two columns or in one, checked against the target."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from polyseme.corpus import Span
from polyseme.readers.columns import LEMMA, Columns
from polyseme.readers.doubts import Doubts
from polyseme.readers.lemmas import Forms, citation_form, resembles
from polyseme.readers.marks import has_marks
from polyseme.readers.matching import fold, occurrences
from polyseme.readers.offsets import (
    Offset,
    diagnosis,
    is_given,
    span_numbers,
    suspected_counting,
    whole_number,
)
from polyseme.readers.options import Offsets, ReadOptions
from polyseme.readers.records import Table
from polyseme.readers.rows import RowError, quoted
from polyseme.readers.words import is_whole, trimmed


@dataclass(frozen=True)
class GivenOffsets:
    table: Table
    columns: Columns
    options: ReadOptions
    #: None keeps to exact matches.
    forms: Forms | None
    doubts: Doubts
    #: By row, from the look at the whole file until the row's own turn.
    _parsed: dict[int, Offset] = field(default_factory=dict, init=False)

    def given(self, row: int) -> bool:
        columns = self.columns
        if columns.span_cell:
            text = self.table.columns[columns.text][row]
            return is_given(self._cell(columns.span_cell, row)) and not has_marks(text)
        return is_given(self._cell(columns.start, row)) or is_given(self._cell(columns.end, row))

    def span(self, row: int) -> Span:
        suspected = self._suspected
        offset = self._parsed.pop(row, None) or self._offset(row)
        text, given = offset.text, f"{offset.start} to {offset.end}"
        exact = offset.span(self.options.offsets or "characters")
        span = trimmed(text, exact) if exact else None
        if offset.target:
            fitting = list(offset.other_countings()) if not offset.fits("characters") else []
            suspected = suspected if suspected in fitting else next(iter(fitting), None)
        hint = f". {diagnosis(suspected)}" if suspected else ""
        if exact is None:
            raise RowError(f"{given} is no span of a text of {len(text)} characters{hint}")
        if span is None:
            raise RowError(f"{given} holds only white space{hint}")

        def holds() -> str:
            return f"{given} holds {quoted(text[exact.start : exact.end])}"

        if not offset.target and suspected and offset.span(suspected) != exact:
            raise RowError(f"{holds()}{hint}; if not, --offsets characters")

        named, piece = self._cell(self.columns.target, row), text[span.start : span.end]
        whole = is_whole(text, span)
        if named and not self._agrees(text, span, named):
            mismatch = f"but the target is {quoted(named)}{hint}"
            if not (whole or offset.target or self.options.offsets == "characters"):
                raise RowError(f"{holds()}, which cuts a word in two, {mismatch}")
            # No dictionary has every form, or old spellings and slips of the pen.
            alike = whole and resembles(piece, named)
            believed = alike and (self.columns.target == LEMMA or not offset.target)
            if not believed and (offset.target or self._inflected_elsewhere(text, named)):
                raise RowError(f"{holds()}, {mismatch}")
            what = "no known form of" if alike and self.forms else "other words than"
            kind = f"the offsets hold {what} {self.columns.target!r}"
            self.doubts.add(row, kind, f"{quoted(piece)} for {quoted(named)}")
        elif not (whole or offset.target or self.options.offsets):
            self.doubts.add(row, "the offsets begin or end inside a word")
        if "[[" in text:
            self.doubts.add(row, "the offsets were used, and the [[marks]] left in the text")
        return span

    def _cell(self, column: str | None, row: int) -> str:
        return self.table.columns[column][row].strip() if column else ""

    def _agrees(self, text: str, span: Span, named: str) -> bool:
        if fold(text[span.start : span.end]) == fold(named):
            return True
        return bool(self.forms and self.forms.holds(text, span, named))

    def _inflected_elsewhere(self, text: str, named: str) -> bool:
        if not self.forms or self._only_hints:
            return False
        plain = citation_form(named)
        return bool(occurrences(text, plain) or self.forms.inflected(text, plain))

    @property
    def _only_hints(self) -> bool:
        """Beside ``start`` and ``end``, a lemma may be that of another word."""
        return self.columns.lemma_aside and bool(self.columns.start)

    def _offset(self, row: int) -> Offset:
        columns = self.columns
        text, target = self.table.columns[columns.text][row], self._cell(columns.target, row)
        # Beside offsets, `verb` and its kin often hold a citation form: go, for went.
        binding = columns.target == "target" or self.options.target_column
        if self._only_hints or (target and not binding and not occurrences(text, target)):
            target = ""
        if columns.span_cell:
            start, end = span_numbers(columns.span_cell, self._cell(columns.span_cell, row))
        else:
            start = whole_number(str(columns.start), self._cell(columns.start, row))
            end = whole_number(str(columns.end), self._cell(columns.end, row))
        return Offset(text, start, end, target)

    @cached_property
    def _suspected(self) -> Offsets | None:
        if self.options.offsets:
            return None
        for row in range(len(self.table)):
            if row not in self.table.faults and self.given(row):
                with suppress(RowError):
                    self._parsed[row] = self._offset(row)
        return suspected_counting(list(self._parsed.values()))
