"""A filter is parsed into a tree of data, and nothing in it is ever run."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from polyseme.errors import InputError
from polyseme.readers.rows import quoted

_EXAMPLE = "rating >= 3 and (pos in (noun, verb) or not `Word class` = 'n/a')"


@dataclass(frozen=True)
class Term:
    """What a column is compared with. A ``bare`` one is a number if it looks like one."""

    text: str
    kind: Literal["bare", "text", "column"]


@dataclass(frozen=True)
class Comparison:
    column: str
    operator: str
    term: Term


@dataclass(frozen=True)
class Junction:
    """``not`` has one operand."""

    word: Literal["and", "or", "not"]
    operands: tuple[Condition, ...]


Condition = Comparison | Junction


def parse(expression: str) -> Condition:
    from pyparsing import ParseBaseException

    from polyseme.readers.condition_grammar import grammar

    if not expression.strip():
        raise InputError(f"the filter is empty. One looks like: {_EXAMPLE}")
    try:
        condition: Condition = grammar().parse_string(expression, parse_all=True)[0]
    except ParseBaseException as error:
        rest = expression[error.loc :].strip()
        where = f"cannot be read from {quoted(rest)} on" if rest else "ends too soon"
        raise InputError(
            f"the filter {quoted(expression)} {where}. One looks like: {_EXAMPLE}"
        ) from None
    except RecursionError:
        raise InputError(f"the filter {quoted(expression)} is nested too deeply") from None
    return condition


def comparisons(condition: Condition) -> list[Comparison]:
    if isinstance(condition, Comparison):
        return [condition]
    return [each for operand in condition.operands for each in comparisons(operand)]


def equals(column: str, value: str) -> str:
    """The filter that keeps this value of this column, whatever characters they hold."""
    return "`{}` = '{}'".format(column.replace("`", "``"), value.replace("'", "''"))
