"""The grammar of a filter. Only a run that has one imports it, and pyparsing."""

from functools import cache
from typing import Literal

import pyparsing as pp

from polyseme.readers.condition_syntax import Comparison, Condition, Junction, Term


@cache
def grammar() -> pp.ParserElement:
    letter = r"[^\s()\[\],=<>!&|\"`]"
    and_, or_, not_, in_ = (
        pp.Regex(rf"(?i:{word})(?!{letter})").suppress() for word in ("and", "or", "not", "in")
    )
    word = ~(and_ | or_ | not_ | in_) + pp.Regex(rf"(?!'){letter}+")
    bare = pp.OneOrMore(word).set_parse_action(" ".join)
    text, column = _between("'") | _between('"'), _between("`")
    term = _term(text, "text") | _term(column, "column") | _term(bare, "bare")
    terms = pp.DelimitedList(term, allow_trailing_delim=True)
    listed = pp.Suppress("(") - terms - pp.Suppress(")") | (
        pp.Suppress("[") - terms - pp.Suppress("]")
    )

    name = column | text | bare
    compared = name + pp.one_of("= == != < <= > >=") - term
    compared.set_parse_action(lambda found: Comparison(found[0], found[1], found[2]))
    among = (name + in_ - listed).set_parse_action(_among)
    outside = (name + not_ - in_ - listed).set_parse_action(lambda found: _not([_among(found)]))

    either, negated = pp.Forward(), pp.Forward()
    bracketed = pp.Suppress("(") - either - pp.Suppress(")")
    negated <<= (not_ - negated).set_parse_action(_not) | bracketed | compared | among | outside
    either <<= _joined(_joined(negated, and_, "and"), or_, "or")
    return either.parse_with_tabs()


def _between(mark: str) -> pp.ParserElement:
    """The mark itself is written twice, as in CSV and SQL. A backslash is a backslash."""
    inside = pp.Regex(f"{mark}(?:[^{mark}]|{mark}{mark})*{mark}")
    return inside.set_parse_action(lambda found: [found[0][1:-1].replace(mark * 2, mark)])


def _term(element: pp.ParserElement, kind: Literal["bare", "text", "column"]) -> pp.ParserElement:
    return pp.Group(element).set_parse_action(lambda found: Term(found[0][0], kind))


def _among(found: pp.ParseResults) -> Condition:
    name, *terms = found
    return Junction("or", tuple(Comparison(name, "=", term) for term in terms))


def _not(found: pp.ParseResults | list[Condition]) -> Condition:
    return Junction("not", (found[0],))


def _joined(
    operand: pp.ParserElement, joint: pp.ParserElement, word: Literal["and", "or"]
) -> pp.ParserElement:
    several = operand + pp.ZeroOrMore(joint - operand)
    return several.set_parse_action(
        lambda found: Junction(word, tuple(found)) if len(found) > 1 else found[0]
    )
