"""Which language a text is in, and its stemmer. Both load on first use."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from polyseme.errors import InputError
from polyseme.readers.lookups import kept

_SAMPLE = 200
_SAMPLE_CHARACTERS = 20_000
#: From this likelihood on, a language counts as identified.
SURE = 0.6
_PLAUSIBLE = 0.25
_SNOWBALL = {
    **{"ar": "arabic", "ca": "catalan", "da": "danish", "de": "german", "el": "greek"},
    **{"en": "english", "es": "spanish", "eu": "basque", "fi": "finnish", "fr": "french"},
    **{"ga": "irish", "hi": "hindi", "hu": "hungarian", "hy": "armenian", "id": "indonesian"},
    **{"it": "italian", "lt": "lithuanian", "ne": "nepali", "nl": "dutch", "no": "norwegian"},
    **{"pt": "portuguese", "ro": "romanian", "ru": "russian", "sr": "serbian", "sv": "swedish"},
    **{"ta": "tamil", "tr": "turkish", "yi": "yiddish"},
}


class Language(NamedTuple):
    code: str
    #: ``given``, ``identified`` or, where there is too little text to tell, ``guessed``.
    origin: str


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@lru_cache(maxsize=4096)
def likelihoods(text: str) -> dict[str, float]:
    """By ISO 639 code, the likeliest first."""
    return dict(_identifier().rank(text))


def check_language(code: str) -> str:
    if code not in _identifier().labels:
        raise InputError(f"{code!r} is not a known language code, such as en, fr or ja")
    return code


def language_of(texts: Sequence[str], given: str | None = None) -> Language:
    """``given`` without its region (``pt-BR``), or else the language of texts from all over."""
    if given:
        return Language(given.strip().lower().replace("_", "-").partition("-")[0], "given")
    sample = texts[:: len(texts) // _SAMPLE + 1]
    share = _SAMPLE_CHARACTERS // max(len(sample), 1)
    return Language(*_identified(" ".join(text[:share] for text in sample)))


@kept
def _identified(text: str) -> Sequence[str]:
    found = likelihoods(text)
    code, likelihood = next(iter(found.items()))
    if likelihood >= SURE:
        return Language(code, "identified")
    return Language(code if likelihood >= max(_PLAUSIBLE, 3 * found["en"]) else "en", "guessed")


@cache
def stemmer(language: str) -> Callable[[str], str] | None:
    if language not in _SNOWBALL:
        return None
    import snowballstemmer

    # A stemmer holds the word that it works on, so each word gets its own.
    return lru_cache(2**16)(
        lambda word: snowballstemmer.stemmer(_SNOWBALL[language]).stemWord(word)
    )
