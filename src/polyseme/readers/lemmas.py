"""Find the inflected forms of a word or phrase. The dictionaries load on first use."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import pairwise
from unicodedata import normalize

from polyseme.corpus import Span
from polyseme.readers.languages import Language, check_language, language_of, stemmer
from polyseme.readers.lookups import kept
from polyseme.readers.matching import begins_sentence, fold, occurrences, share_stem
from polyseme.readers.words import is_whole, word_spans

#: Where simplemma's codes are not the identifier's.
_DICTIONARIES = {"no": ("nb", "nn"), "nn": ("nn", "nb")} | dict.fromkeys(
    ("bs", "hr", "sr"), ("hbs",)
)
#: The part of speech in mouse_nn, mouse.n, mouse-n and mouse.n.01.
_PART_OF_SPEECH = re.compile(
    r"(?<=\w)(?:[_.#](?:nn|vb|jj|rb|noun|verb|adj|adv|[nvajrs])(?:[.#]\d+)?|-[nvj])$", re.IGNORECASE
)
_APOSTROPHE = re.compile("['’]")
_LONGEST_WORD = 100


def citation_form(lemma: str) -> str:
    """A lemma as data sets write it (``mouse_nn``, ``gold_mine``), as a dictionary would."""
    return _PART_OF_SPEECH.sub("", lemma.strip()).replace("_", " ").strip() or lemma


def holds_form(text: str, span: Span, lemma: str, language: str) -> bool:
    """Whether ``span`` holds ``lemma`` or an inflected form of it, and nothing else.

    In a language that has no dictionary, only the lemma itself counts. No dictionary has every
    form, so ask :func:`resembles` too before calling a published position wrong.
    """
    return Forms([text], language).holds(text, span, lemma)


def places(sentence: str, target: str, forms: Forms | None) -> list[Span]:
    """Where ``target`` stands as it is written or, with ``forms``, in any known form."""
    exact = occurrences(sentence, target)
    if not forms:
        return exact
    plain = citation_form(target)
    return [*(exact or occurrences(sentence, plain)), *forms.inflected(sentence, plain)]


def resembles(piece: str, lemma: str) -> bool:
    """Whether ``piece`` is spelled so like ``lemma`` that it could be a form of it."""
    from rapidfuzz.fuzz import ratio

    piece, lemma = fold(piece)[:_LONGEST_WORD], fold(citation_form(lemma))[:_LONGEST_WORD]
    alike = ratio(piece, lemma)
    return share_stem(piece, lemma) or alike >= (50 if piece[:1] == lemma[:1] else 65)


class Forms:
    """The inflection of a file's language, which is identified when it is first needed."""

    def __init__(self, texts: Sequence[str], language: str | None = None) -> None:
        self._texts = texts
        self._given = language
        self._lemmas_within = lru_cache(2**16)(self._inflected_from)

    @cached_property
    def language(self) -> Language:
        return language_of(self._texts, self._given)

    @cached_property
    def dictionaries(self) -> tuple[str, ...]:
        """Empty for a language whose forms cannot be found."""
        return tuple(_dictionaries(self.language.code))

    @property
    def consulted(self) -> bool:
        return "dictionaries" in vars(self)

    def holds(self, text: str, span: Span, lemma: str) -> bool:
        piece, plain = text[span.start : span.end], citation_form(lemma)
        if fold(piece) in (fold(lemma).strip(), fold(plain)):
            return True
        return is_whole(text, span) and (
            span in self._inflected(text, plain, span) or span in self.same_stem(text, plain, span)
        )

    def inflected(self, sentence: str, target: str) -> list[Span]:
        """Where ``target`` stands in another form than its own, from left to right."""
        if not self.dictionaries:
            return []
        if target.isalpha():
            # Most rows end here, which keeps reading fast.
            wanted = fold(target)
            if not any(wanted in lemmas for lemmas in map(self._lemmas_within, sentence.split())):
                return []
        return list(self._inflected(sentence, target, None))

    def same_stem(self, text: str, target: str, within: Span | None = None) -> list[Span]:
        """A last resort, for forms that the dictionary lacks or gives to another word.

        A stem is shared by derived words too. English has all its readings, and so no need.
        """
        code = self.language.code
        stem = stemmer("no" if code in ("nb", "nn") else code)
        if not (stem and self.dictionaries) or code == "en":
            return []

        def key(word: str) -> set[str]:
            return {stem(normalize("NFC", word[:_LONGEST_WORD]).lower())}

        wanted = [key(target[start:end]) for start, end in _words(target)]
        return list(_runs(text, target, within, wanted, lambda at: key(text[at.start : at.end])))

    def _inflected_from(self, chunk: str) -> set[str]:
        plain = chunk.isascii() and chunk.isalnum()
        words = [chunk] if plain else [chunk[start:end] for start, end in _words(chunk)]
        return {lemma for word in words for lemma in _lemmas(word, self.dictionaries, True)}

    def _inflected(self, text: str, target: str, within: Span | None) -> Iterator[Span]:
        parts = [target[start:end] for start, end in _words(target)] if self.dictionaries else []
        wanted = [{fold(part)} for part in parts]
        if len(parts) > 1:
            # A phrase is cited with its words in agreement: caixa preta, not caixa preto.
            for lemmas, part in zip(wanted, parts, strict=True):
                lemmas.update(_lemmas(part, self.dictionaries, False))
        return _runs(text, target, within, wanted, partial(self._readings, text))

    def _readings(self, text: str, span: Span) -> set[str]:
        word = text[span.start : span.end]
        # Elsewhere a capital tells words apart: Schloss is no form of schließen.
        any_case = word.isupper() or (word[0].isupper() and begins_sentence(text, span.start))
        return {fold(word), *_lemmas(word, self.dictionaries, any_case)}


def _runs(
    text: str,
    target: str,
    within: Span | None,
    wanted: Sequence[set[str]],
    readings: Callable[[Span], set[str]],
) -> Iterator[Span]:
    """Words that each have a wanted reading and are joined as in ``target``, but for itself."""
    parts = _words(target)
    if not wanted or (parts[0].start, parts[-1].end) != (0, len(target)):
        return
    gaps, words = _gaps(target, parts), _words(text, within)
    read = list(map(readings, words))
    for first in range(len(words) - len(parts) + 1):
        if read[first] & wanted[0] and all(read[first + at] & w for at, w in enumerate(wanted)):
            run = words[first : first + len(parts)]
            start, end = run[0].start, run[-1].end
            if _gaps(text, run) == gaps and fold(text[start:end]) != fold(target):
                yield Span(start, end)


@kept
@cache
def _dictionaries(code: str) -> Sequence[str]:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if code in _DICTIONARIES or code in SUPPORTED_LANGUAGES:
        return _DICTIONARIES.get(code, (code,))
    check_language(code)
    return ()


@kept
@lru_cache(2**17)
def _lemmas(word: str, dictionaries: tuple[str, ...], any_case: bool) -> Sequence[str]:
    """The other words of which ``word`` can be a form, folded."""
    if len(word) > _LONGEST_WORD or word.isdigit():
        return ()
    from simplemma import lemmatize

    word = word.replace("\u00ad", "")
    spellings = {word, word.lower(), word.capitalize()} if any_case and word.isupper() else {word}
    spellings |= {word.lower()} if any_case else set()
    found = {lemmatize(each, code, low_memory=True) for each in spellings for code in dictionaries}
    if "en" in dictionaries:
        # simplemma has one lemma for each form, so none for the verbs in left, thought and won.
        from lemminflect import getAllLemmas

        found.update(*getAllLemmas(word.lower()).values())
    return tuple(sorted(set(map(fold, found)) - {fold(word)}))


def _words(text: str, within: Span | None = None) -> list[Span]:
    """Parted at apostrophes, as exact matches are: l'avocat is two words, and can't is one."""
    words = []
    for start, end in word_spans(text, within):
        for apostrophe in _APOSTROPHE.finditer(text, start, end):
            if is_whole(text, part := Span(start, apostrophe.start())):
                words.append(part)
                start = apostrophe.end()
        words.append(Span(start, end))
    return words


def _gaps(text: str, words: Sequence[Span]) -> list[str]:
    return [fold(text[one.end : other.start]) for one, other in pairwise(words)]
