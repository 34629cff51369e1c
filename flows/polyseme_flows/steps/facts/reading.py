"""A sentence as the words that the rules compare."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

import regex

from polyseme.readers.languages import stemmer
from polyseme_flows.steps.facts.lexicons import LEXICONS, Lexicon

# Figures keep their separators, and words their apostrophes.
_TOKEN = regex.compile(
    r"\d{1,3}(?:[ \u00a0\u202f]\d{3})+\b|\d+(?:[.,]\d+)*(?:(?:st|nd|rd|th|er|re|e|ème)\b)?"
    r"|(?:\p{Lu}\.){2,}|'s\b|\p{L}[\p{L}\p{M}]*(?:'(?!s\b)\p{L}[\p{L}\p{M}]*)*|\S"
)
_OPENS = frozenset('.!?:"“‘«`(')


class Word(NamedTuple):
    written: str
    #: In lower case, and with a contraction spelled out.
    plain: str
    stem: str
    #: Where it begins in the sentence.
    start: int
    #: Whether its place would give it a capital.
    opens: bool
    #: The punctuation between it and the word before.
    after: str


class Reading:
    def __init__(self, text: str, language: str) -> None:
        self.text, self.language = normalize("NFC", text).replace("’", "'"), language
        self.lexicon = LEXICONS[language]
        self.words = list(self._words())

    @cached_property
    def plain(self) -> list[str]:
        return [word.plain for word in self.words]

    @cached_property
    def content(self) -> list[Word]:
        return [word for word in self.words if not self.lexicon.is_function_word(word.plain)]

    def _words(self) -> Iterator[Word]:
        stem, marks, first = stemmer(self.language) or str, "", True
        for token in _TOKEN.finditer(self.text):
            if not token[0][-1].isalnum() and not token[0][0].isalpha() and token[0] != "&":
                marks += token[0]
                continue
            for written, plain in _spelled_out(token[0], self.lexicon):
                opens = first or not _OPENS.isdisjoint(marks)
                yield Word(written, plain, stem(plain), token.start(), opens, marks)
                marks, first = "", False


def _spelled_out(token: str, lexicon: Lexicon) -> list[tuple[str, str]]:
    """Each word as it is written, and in its plain form."""
    plain = token.lower().replace(".", "") if token[0].isalpha() else token.lower()
    if plain in lexicon.contractions:
        return [(word, word) for word in lexicon.contractions[plain].split()]
    for short, long in lexicon.contractions.items():
        if short.endswith("'") and plain.startswith(short):
            return [(long, long), *_spelled_out(token[len(short) :], lexicon)]
        if "'" in short[:2] and not short.endswith("'") and plain.endswith(short):
            return [(token[: -len(short)], plain.removesuffix(short)), (long, long)]
    return [(token, plain)]
