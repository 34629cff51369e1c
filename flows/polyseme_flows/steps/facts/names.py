"""Names, which are known by their capitals."""

from collections.abc import Iterator

from rapidfuzz.distance import Prefix

from polyseme_flows.steps.facts.reading import Reading, Word

#: Europe and European, or China and Chinese, are one name.
_SHARED_LETTERS = 4
_SHORTEST_HEADLINE = 5


def missing_names(one: Reading, other: Reading) -> Iterator[str]:
    """Those of ``one`` that ``other`` lacks, in any case, and whole or as initials."""
    headline = len(one.content) >= _SHORTEST_HEADLINE and not any(
        word.written[0].islower() for word in one.content
    )
    initials = "".join(word.plain[0] for word in other.content if word.written[0].isupper())
    abbreviations = [word.plain for word in other.words if _is_abbreviation(word)]
    named = (word for word in one.content if _is_name(word, one.language, headline))
    names = [word for word in named if word.plain not in one.lexicon.numbers]
    own_initials = "".join(word.plain[0] for word in names)
    for word in names:
        if _is_abbreviation(word):
            shortened = word.plain in initials
        else:
            shortened = any(
                word.plain[0] in each and each in own_initials for each in abbreviations
            )
        if not shortened and not any(_same(word.plain, each) for each in other.plain):
            yield word.written


def _is_name(word: Word, language: str, headline: bool) -> bool:
    """Where any word would have a capital, a name is one that the dictionary lacks."""
    if not word.written[0].isupper() or len(word.plain) < 2:
        return False
    if not (word.opens or headline) or _is_abbreviation(word):
        return True
    if language == "en":
        # simplemma's English holds many names in lower case.
        from lemminflect import getAllLemmas

        return not getAllLemmas(word.plain)
    from simplemma import is_known

    return not is_known(word.plain, language, low_memory=True)


def _is_abbreviation(word: Word) -> bool:
    return len(word.plain) > 1 and word.written.isupper()


def _same(name: str, word: str) -> bool:
    """Or the one shortens the other, as Jan. does January."""
    shared, shorter = Prefix.similarity(name, word), min(len(name), len(word))
    return name == word or shared == shorter >= 3 or shared >= max(_SHARED_LETTERS, shorter - 1)
