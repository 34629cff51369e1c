"""Past, present and future. Without a parser, only a plain change of them is seen."""

from collections.abc import Iterator
from functools import lru_cache

from polyseme_flows.steps.facts.reading import Reading

PAST, PRESENT, FUTURE = "past", "present", "future"
#: A participle or an infinitive: "he has left" and "after leaving" can both say "he left".
_ANY = "any"

_ENGLISH_AUXILIARIES = {
    **dict.fromkeys(("was", "were"), ("be", PAST)),
    **dict.fromkeys(("am", "is", "are"), ("be", PRESENT)),
}
_ENGLISH_HELPERS = {
    *_ENGLISH_AUXILIARIES,
    "have",
    "has",
    "had",
    "having",
    "be",
    "been",
    "being",
    "'s",
}
_FRENCH_HELPERS = ("avoir", "être")
_FRENCH_FUTURE = ("rai", "ras", "ra", "rons", "rez", "ront")
_FRENCH_PAST = ("ais", "ait", "aient", "èrent", "irent", "urent")
_FRENCH_PARTICIPLE = ("é", "ée", "és", "ées", "i", "ie", "is", "u", "ue", "us", "ert", "int")


def changed_tenses(source: Reading, text: Reading) -> Iterator[str]:
    """A verb that both have, in one tense here and only in another there."""
    verbs = _english if source.language == "en" else _french
    before, after = (_by_lemma(verbs(read)) for read in (source, text))
    for lemma, old in before.items():
        new = after.get(lemma, old)
        if _ANY not in old | new and old.keys().isdisjoint(new):
            yield f"{next(iter(old.values()))} became {next(iter(new.values()))}"
    if source.language == "fr":
        futures = [_futures(found) for found in (before, after)]
        if any(futures) and not all(futures) and "aller" not in before | after:
            yield f"only one has the future {(futures[0] or futures[1])[0]}"


def _by_lemma(verbs: Iterator[tuple[str, str, str]]) -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = {}
    for written, lemma, tense in verbs:
        found.setdefault(lemma, {}).setdefault(tense, written)
    return found


def _futures(verbs: dict[str, dict[str, str]]) -> list[str]:
    return [forms[FUTURE] for forms in verbs.values() if FUTURE in forms]


def _english(read: Reading) -> Iterator[tuple[str, str, str]]:
    """Each word that can be a verb, with its lemma and its tense."""
    for at, word in enumerate(read.plain):
        earlier = read.plain[max(0, at - 3) : at]
        if word in _ENGLISH_AUXILIARIES:
            lemma, tense = _ENGLISH_AUXILIARIES[word]
            yield word, lemma, tense
            # A sentence may have both "was" and "is", each with a word of its own.
            for following in read.plain[at + 1 : at + 2]:
                if not read.lexicon.is_function_word(following):
                    yield f"{word} {following}", f"{lemma} {following}", tense
        elif word in ("did", "does"):
            yield word, "do", PAST if word == "did" else PRESENT
        elif word == "do":
            yield word, "do", _ANY if "to" in earlier else PRESENT
        elif verb := _english_verb(word):
            lemma, tense = verb
            if word == lemma and earlier[-1:] in (["i"], ["we"], ["you"], ["they"]):
                bare = read.plain[max(0, at - 2)] not in ("did", "would", "could", "will", "can")
                tense = PRESENT if bare and tense == "bare" else _ANY
            helped = not _ENGLISH_HELPERS.isdisjoint(earlier[-2:]) or word.endswith("ing")
            yield word, lemma, _ANY if helped or tense == "bare" else tense


@lru_cache(2**14)
def _english_verb(word: str) -> tuple[str, str] | None:
    from lemminflect import getAllInflections, getAllLemmas

    for lemma in getAllLemmas(word, "VERB").get("VERB", ())[:1]:
        forms = getAllInflections(lemma, "VERB")
        if word in forms.get("VBD", ()):
            return lemma, _ANY if word == lemma else PAST
        return lemma, PRESENT if word in forms.get("VBZ", ()) else "bare"
    return None


def _french(read: Reading) -> Iterator[tuple[str, str, str]]:
    from simplemma import lemmatize

    lemmas = [lemmatize(word, "fr", low_memory=True) for word in read.plain]
    for at, (word, lemma) in enumerate(zip(read.plain, lemmas, strict=True)):
        if word == lemma or not lemma.endswith(("er", "ir", "re")) or word == f"{lemma}s":
            continue
        earlier = lemmas[max(0, at - 2) : at]
        if word.endswith(_FRENCH_FUTURE) and not _has_stem(word, lemma):
            yield word, lemma, FUTURE
        elif lemma == "avoir":
            yield word, lemma, _ANY
        elif (
            word.endswith(_FRENCH_PAST) and word not in ("fais", "fait", "sais", "sait", "vais")
        ) or (word.endswith(_FRENCH_PARTICIPLE) and "avoir" in earlier):
            yield word, lemma, PAST
        elif word.endswith((*_FRENCH_PARTICIPLE, "a", "it", "ut", "ant")):
            yield word, lemma, _ANY
        else:
            helps = lemma in _FRENCH_HELPERS and any(
                later.endswith(_FRENCH_PARTICIPLE) for later in read.plain[at + 1 : at + 3]
            )
            yield word, lemma, _ANY if helps else PRESENT


def _has_stem(word: str, lemma: str) -> bool:
    """Whether the r of its ending is the verb's own, as in entra and montrons."""
    return lemma.endswith("rer") and word.rstrip("aisonezt") == lemma[:-2]
