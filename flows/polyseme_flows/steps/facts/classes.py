"""Facts that small words carry: negation, the future, doubt and duty, and who is speaking."""

from collections.abc import Iterable, Iterator

from polyseme_flows.steps.facts.lexicons import Marks
from polyseme_flows.steps.facts.reading import Reading


def missing_negations(one: Reading, other: Reading) -> Iterator[str]:
    """If ``one`` has more of them than ``other`` has words that could stand for one."""
    lexicon = one.lexicon
    own = [word for word in one.plain if word in lexicon.negations]
    prefixed = {prefix + word for prefix in lexicon.negative_prefixes for word in one.plain}
    standing = lexicon.negations | lexicon.loose_negations | prefixed
    negative = (
        word in standing or word.startswith(lexicon.negative_starts) for word in other.plain
    )
    return iter(own[sum(negative) :])


def missing_future(one: Reading, other: Reading) -> Iterator[str]:
    return _missing([one.lexicon.future], one, other)


def missing_modals(one: Reading, other: Reading) -> Iterator[str]:
    return _missing(one.lexicon.modals, one, other)


def _missing(classes: Iterable[Marks], one: Reading, other: Reading) -> Iterator[str]:
    # May is a month, and Will a name.
    held = {word.plain for word in other.words if word.opens or word.written.islower()}
    for sure, loose in classes:
        if (sure | loose).isdisjoint(held):
            yield from (word.plain for word in one.words if word.written in sure)


def replaced_persons(source: Reading, text: Reading) -> Iterator[str]:
    """One person's pronouns are gone and another's have come, as when "my" becomes "your"."""

    def only(one: Reading, other: Reading) -> list[str]:
        lacking = [words for words in one.lexicon.persons if words.isdisjoint(other.plain)]
        return [word for word in one.plain if any(word in words for words in lacking)]

    if (lost := only(source, text)) and (new := only(text, source)):
        yield f"{lost[0]} became {new[0]}"
