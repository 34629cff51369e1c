"""Other ways to begin a sentence. A model that must begin otherwise has to rebuild the rest."""

from polyseme_flows.steps.facts.lexicons import LEXICONS
from polyseme_flows.steps.facts.reading import Reading

_CLAUSE_ENDS = (";", ":", "—", "–", " -", "?", "!")


def openings(sentence: str, language: str, most: int) -> list[str]:
    """The first words of its later phrases, the likeliest to open a sentence first.

    That is what follows a comma, then a phrase that can be moved to the front, such as "because
    it" or "in May", and then a noun phrase, which asks for a passive. Only the first main clause
    gives any, since a phrase that is moved out of its clause comes to say something else.
    """
    if language not in LEXICONS:
        return []
    read = Reading(sentence, language)
    lexicon, words = read.lexicon, read.words
    ranked = []
    for at in range(2, len(words) - 1):
        word, earlier = words[at], words[at - 1].plain
        if _begins_clause(read, at):
            break
        if word.plain in lexicon.frontable:
            rank = 1
        elif "," in word.after and words[0].plain in lexicon.frontable:
            rank = 0
        elif word.plain in lexicon.articles and not lexicon.is_function_word(earlier):
            rank = 2
        else:
            continue
        if word.plain not in lexicon.conjunctions and (phrase := _first_words(read, at)):
            ranked.append((rank, phrase[0].upper() + phrase[1:]))
    found = [phrase for _, phrase in sorted(ranked, key=lambda each: each[0])]
    if sentence.rstrip().endswith("?"):
        found = [*lexicon.question_openings[:1], *found, *lexicon.question_openings[1:]]
    return [each for each in dict.fromkeys(found) if not read.text.startswith(each)][:most]


def _begins_clause(read: Reading, at: int) -> bool:
    word = read.words[at]
    if word.plain in read.lexicon.conjunctions:
        return "," in word.after or word.plain == read.lexicon.but
    return read.text[: word.start].rstrip().endswith(_CLAUSE_ENDS)


def _first_words(read: Reading, at: int) -> str:
    """Up to the first that has a meaning of its own. Empty if the phrase ends before one."""
    taken = []
    for piece in read.text[read.words[at].start :].split()[:3]:
        taken.append(piece.rstrip('.,;:!?"”»)'))
        if not all(map(read.lexicon.is_function_word, Reading(piece, read.language).plain)):
            return " ".join(taken)
        if taken[-1] != piece:
            return ""
    return " ".join(taken)
