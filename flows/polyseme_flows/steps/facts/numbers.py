"""Numbers, whether in figures or in words."""

import re
from collections.abc import Iterator
from decimal import Decimal

from polyseme_flows.steps.facts.reading import Reading

_FIGURES = re.compile(r"\d[\d.,\s]*")
_THOUSANDS = re.compile(r"[.,\s](?=\d{3}(?!\d))")
_SCALES = (100, 10**3, 10**6, 10**9)


def missing_numbers(one: Reading, other: Reading) -> Iterator[str]:
    """Those of ``one`` that ``other`` lacks."""
    loose = other.lexicon.loose_numbers
    held = {value for _, value in _numbers(other)} | {loose[w] for w in other.plain if w in loose}
    return (written for written, value in _numbers(one) if value not in held)


def _numbers(read: Reading) -> Iterator[tuple[str, Decimal | str]]:
    """Words that follow each other add up, as in twenty-five, and a scale multiplies."""
    run: list[tuple[str, Decimal]] = []
    for word in read.words:
        value = _value(word.plain, read)
        if value is None and run and word.after == "-":
            value = _loose_unit(word.plain, read)
        goes_on = word.after in ("", "-") and not word.plain[0].isdigit()
        if run and not (isinstance(value, Decimal) and goes_on and _joins(run, value)):
            yield _total(run)
            run = []
        if isinstance(value, Decimal):
            run.append((word.written, value))
        elif value is not None:
            yield word.written, value
    if run:
        yield _total(run)


def _value(word: str, read: Reading) -> Decimal | str | None:
    """Figures that make no one number, such as 3.10.2, stay as they are."""
    if figures := _FIGURES.match(word):
        plain = _THOUSANDS.sub("", figures[0]).replace(",", ".")
        return Decimal(plain) if plain.count(".") < 2 else plain
    return Decimal(read.lexicon.numbers[word]) if word in read.lexicon.numbers else None


def _loose_unit(word: str, read: Reading) -> Decimal | None:
    value = read.lexicon.loose_numbers.get(word, 0)
    return Decimal(value) if 0 < value < 10 else None


def _joins(run: list[tuple[str, Decimal]], value: Decimal) -> bool:
    written, last = run[-1]
    in_words = not written[0].isdigit()
    return value in _SCALES or (in_words and ((last >= 10 and value < last) or value == 20))


def _total(run: list[tuple[str, Decimal]]) -> tuple[str, Decimal]:
    total = part = Decimal(0)
    for _, value in run:
        if value in _SCALES[1:] and part:
            total, part = total + part * value, Decimal(0)
        elif part and (value == 100 or (part % 100 == 4 and value == 20)):  # quatre-vingts
            part = part * value if value == 100 else part + 76
        else:
            part += value
    return " ".join(written for written, _ in run), total + part
