"""What is left out or added. Synonyms replace words about one for one, so a surplus shows it."""

from collections.abc import Iterator

from polyseme_flows.steps.facts.reading import Reading

_SURPLUS = 3


def left_out(source: Reading, text: Reading) -> Iterator[str]:
    lost, new = _own_words(source, text), _own_words(text, source)
    if len(lost) - len(new) >= _SURPLUS:
        yield ", ".join(lost)


def added(source: Reading, text: Reading) -> Iterator[str]:
    return left_out(text, source)


def _own_words(one: Reading, other: Reading) -> list[str]:
    stems = {word.stem for word in other.words}
    return list({w.stem: w.written for w in one.content if w.stem not in stems}.values())
