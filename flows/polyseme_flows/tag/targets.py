"""What is to be tagged: a corpus's own targets, or else every content word."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import pandas as pd

from polyseme.corpus import Corpus, Example
from polyseme.errors import InputError
from polyseme.readers import read_corpus
from polyseme.readers.languages import language_of
from polyseme.readers.parts import filtered_columns
from polyseme.readers.rows import require_usable
from polyseme.readers.wordnet import entry_of
from polyseme_flows.steps.aligning import skip
from polyseme_flows.tag.content_words import content_words
from polyseme_flows.tag.entries import PARTS_OF_SPEECH, Entries
from polyseme_flows.tag.settings import TagSettings

#: Of Universal Dependencies. WordNet has few names, and would find `Bush` a shrub.
_CONTENT = ("NOUN", "VERB", "ADJ", "ADV")


class Targets(NamedTuple):
    corpus: Corpus
    #: For each example, the entries that it may be.
    entries: list[tuple[str, ...]]


def rows(settings: TagSettings) -> pd.DataFrame:
    return filtered_columns(_read(settings))


def read_targets(settings: TagSettings, entries: Entries) -> Targets:
    corpus = _read(settings)
    every_word = corpus.reading.get("targets", "").startswith("every word")
    if every_word and not corpus.reading["format"].startswith("CoNLL-U"):
        found = [(word, entries.of(word.surface)) for word in _of_sentences(corpus, entries)]
    else:
        named = (e for e in corpus.examples if not every_word or _is_content(e))
        found = [(example, _entries(example, corpus, entries)) for example in named]
    unknown = [skip(e, _no_sense(e, corpus)) for e, own in found if not own]
    found = [(example, own) for example, own in found if own]
    if not found and not unknown:
        raise InputError(f"{corpus.source} has no word that WordNet has. It must be in English")
    require_usable(corpus.source, len(found), unknown, settings.reading.strict)
    skipped = sorted([*corpus.skipped, *unknown])
    texts = list(dict.fromkeys(example.text for example in corpus.examples))
    code, origin = language_of(texts, settings.reading.text_language)
    if code != "en" and origin != "guessed":
        foreign = f"{corpus.source} seems to be in {code!r}, and WordNet's senses are English"
        corpus = replace(corpus, warnings=[*corpus.warnings, foreign])
    kept = replace(corpus, examples=[example for example, _ in found], skipped=skipped)
    return Targets(kept, [own for _, own in found])


def _read(settings: TagSettings) -> Corpus:
    try:
        return read_corpus(settings.corpus, settings.reading)
    except InputError as error:
        if "no target: " not in str(error):
            raise
    return read_corpus(settings.corpus, replace(settings.reading, all_words=True))


def _of_sentences(corpus: Corpus, entries: Entries) -> Iterator[Example]:
    for _, words in groupby(corpus.examples, lambda word: (word.row, word.text)):
        yield from content_words(list(words), entries)


def _is_content(word: Example) -> bool:
    return word.labels.get("upos", "NOUN") in _CONTENT


def _entries(example: Example, corpus: Corpus, entries: Entries) -> tuple[str, ...]:
    return entries.of(example.surface, *_given(example, corpus))


def _given(example: Example, corpus: Corpus) -> tuple[str, str]:
    """The lemma, if the corpus has one, and the parts of speech that it leaves open."""
    labels = example.labels
    if corpus.reading.get("format") == "SemCor":
        return labels["lemma"], entry_of(labels["sense_key"])[-1]
    part = labels.get("upos") or labels.get("pos", "")
    return labels.get("lemma", ""), PARTS_OF_SPEECH.get(part.strip().lower(), "nvar")


def _no_sense(example: Example, corpus: Corpus) -> str:
    kinds = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
    return f"WordNet has no {kinds.get(_given(example, corpus)[1], 'word')} {example.surface!r}"
