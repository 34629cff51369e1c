"""Other ways to begin a sentence. A model that must begin otherwise has to rebuild the rest."""

from collections.abc import Iterator

from polyseme_flows.steps.facts.lexicons import LEXICONS
from polyseme_flows.steps.facts.reading import Reading

_CLAUSE_ENDS = (";", ":", "—", "–", " -", "?", "!")
_QUOTE_ENDS = (',"', ",”", '",', "”,", "»,")


def openings(sentence: str, language: str, most: int) -> list[str]:
    """The first words of its later phrases, the likeliest to open a sentence first."""
    if language not in LEXICONS:
        return []
    read = Reading(sentence, language)
    ranked = sorted([*_speakers(read), *_phrases(read)], key=lambda each: each[0])
    phrases = filter(None, (_first_words(read, at) for _, at in ranked))
    found = [phrase[0].upper() + phrase[1:] for phrase in phrases]
    if sentence.rstrip().endswith("?"):
        asking = read.lexicon.question_openings
        found = [*asking[:1], *found, *asking[1:]]
    return [each for each in dict.fromkeys(found) if not read.text.startswith(each)][:most]


def _speakers(read: Reading) -> Iterator[tuple[int, int]]:
    """The rank and the place of a name or a pronoun that follows a quotation."""
    for at, word in enumerate(read.words):
        person = any(word.plain in pronouns for pronouns in read.lexicon.persons)
        if word.after.endswith(_QUOTE_ENDS) and (person or word.written[0].isupper()):
            yield 0, at


def _phrases(read: Reading) -> Iterator[tuple[int, int]]:
    """First what follows a fronted phrase, then what can be fronted, then an object for a passive.

    Only the first main clause gives any, and the clause after it as a whole. A phrase that is moved
    out of its clause comes to say something else.
    """
    lexicon, words = read.lexicon, read.words
    fronted = bool(words) and words[0].plain in lexicon.frontable | lexicon.subordinators
    for at in range(2, len(words) - 1):
        word = words[at]
        if _begins_clause(read, at):
            return
        if word.plain in lexicon.subordinators:
            yield 1, at
            return
        if fronted and "," in word.after and word.plain not in lexicon.conjunctions:
            fronted = False
            yield 0, at
        elif word.plain in lexicon.frontable:
            yield 1, at
        elif word.plain in lexicon.articles and not lexicon.is_function_word(words[at - 1].plain):
            yield 2, at


def _begins_clause(read: Reading, at: int) -> bool:
    word = read.words[at]
    if word.plain in read.lexicon.conjunctions:
        return "," in word.after or word.plain == read.lexicon.but
    before = read.text[: word.start].rstrip()
    return word.plain in read.lexicon.relatives or before.endswith(_CLAUSE_ENDS + _QUOTE_ENDS)


def _first_words(read: Reading, at: int) -> str:
    """Up to the first that has a meaning of its own. Empty if the phrase ends before one."""
    taken = []
    for piece in read.text[read.words[at].start :].split()[:3]:
        taken.append(piece.rstrip(".,;:!?\"'”»)"))
        if not all(map(read.lexicon.is_function_word, Reading(piece, read.language).plain)):
            return " ".join(taken)
        if taken[-1] != piece:
            return ""
    return " ".join(taken)
