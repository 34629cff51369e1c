"""The words and phrases of running text that can have a WordNet sense."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from polyseme.corpus import Example, Span
from polyseme_flows.tag.entries import Entries

# WordNet has `a` the vitamin, `in` the inch and `may` the month. The forms of `be`, `have` and
# `do` are here since they are mostly auxiliaries, which a tagger never saw.
_FUNCTION_WORDS = """
a an the this that these those some any no every each either neither all both another such
i me my mine you your yours he him his she her hers it its we us our ours they them their theirs
myself yourself himself herself itself ourselves yourselves themselves
someone somebody something anyone anybody anything everyone everybody everything nobody nothing
none who whom whose which what when where why how whoever whatever there
am is are was were be been being have has had having do does did
can could may might must shall should will would ought cannot not
and or but nor so yet if because although though while whereas unless until till since than as
whether according about above across after against along among around at before behind below
beneath beside between beyond by despite down during except for from in inside into like near of off
on onto out outside over per through throughout to toward towards
under unlike up upon via with within without
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())
_LONGEST_PHRASE = 3
_CLITIC = re.compile(r"['’](?:s|d|m|ll|re|ve)$", re.IGNORECASE)
#: WordNet lists `go to` and `look at`, which text mostly does not mean. These it mostly does.
_PARTICLES = frozenset(["up", "down", "out", "off", "away", "back"])


def content_words(words: Sequence[Example], entries: Entries) -> Iterator[Example]:
    """From all the words of one text, in order. The longest phrase that WordNet has is taken."""
    text, spans, at = words[0].text, [_without_clitic(word) for word in words], 0
    while at < len(words):
        for length in range(min(_LONGEST_PHRASE, len(words) - at), 0, -1):
            span = Span(spans[at].start, spans[at + length - 1].end)
            if _may_be_content(text, spans[at : at + length]) and entries.of(text[slice(*span)]):
                yield replace(words[at], spans=(span,))
                break
        at += length


def _without_clitic(word: Example) -> Span:
    start, end = word.extent
    clitic = _CLITIC.search(word.surface)
    return Span(start, start + clitic.start() if clitic and clitic.start() else end)


def _may_be_content(text: str, spans: Sequence[Span]) -> bool:
    first, last = (text[start:end].lower() for start, end in (spans[0], spans[-1]))
    if len(spans) == 1:
        return first not in FUNCTION_WORDS and len(first) > 1 and not first[0].isdigit()
    return first not in FUNCTION_WORDS and (last not in FUNCTION_WORDS or last in _PARTICLES)
