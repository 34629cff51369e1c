"""The sentences to paraphrase, from one file or several."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple

import pandas as pd

from polyseme.corpus import Corpus, Example, Skipped, place
from polyseme.errors import InputError
from polyseme.readers import read_sentences
from polyseme.readers.languages import check_language, likelihoods
from polyseme.readers.parts import filtered_columns, table_rows
from polyseme.readers.rows import first_and_count, refuse_skipped
from polyseme.readers.words import word_spans
from polyseme.results import skipped_table
from polyseme_flows.paraphrase.settings import ParaphraseSettings
from polyseme_flows.steps.languages import identify
from polyseme_flows.steps.predictions import beside


class Sentence(NamedTuple):
    corpus: str
    row: int
    line: int
    source: str
    language: str


def rows(settings: ParaphraseSettings) -> pd.DataFrame:
    """What ``--by`` can name."""
    read = (read_sentences(source, settings.reading) for source in settings.corpora)
    return pd.concat(map(filtered_columns, read), ignore_index=True)


class Sources:
    def __init__(self, settings: ParaphraseSettings) -> None:
        self.sentences: list[Sentence] = []
        self.warnings: list[str] = []
        self._strict = settings.reading.strict
        self._files: dict[str, str] = {}
        self._columns: dict[str, pd.DataFrame] = {}
        self._skipped: dict[str, list[Skipped]] = {}
        for name, source in zip(_names(settings.corpora), settings.corpora, strict=True):
            corpus = read_sentences(source, settings.reading)
            texts = [example.surface.strip() for example in corpus.examples]
            language = check_language(settings.language or identify(texts))
            self.sentences += [
                Sentence(name, example.row, example.line, text, language)
                for example, text in zip(corpus.examples, texts, strict=True)
            ]
            self.warnings += corpus.warnings
            self._files[name] = corpus.source
            if corpus.table is not None and not _is_plain_text(corpus):
                self._columns[name] = _other_columns(corpus.table, corpus.examples[0])
            empty = [] if settings.reading.where else _empty_lines(corpus)
            self._skipped[name] = [*corpus.skipped, *empty]
            if self._strict:
                refuse_skipped(corpus.source, self._skipped[name])
        self._set_aside_other_languages(stated=bool(settings.language))

    def _set_aside_other_languages(self, *, stated: bool) -> None:
        """A model translates such a line, and the filter would take that for a paraphrase."""
        others = {
            number: other
            for number, sentence in enumerate(self.sentences)
            if (other := other_language(sentence.source, sentence.language))
        }
        if not stated:
            self.skip(
                {
                    number: f"it seems to be in the language {other!r}, and its file in "
                    f"{self.sentences[number].language!r}. --language keeps every line"
                    for number, other in others.items()
                }
            )
            return
        for name, file in self._files.items():
            if own := [self.sentences[n] for n in others if self.sentences[n].corpus == name]:
                where = first_and_count(place(own[0].row, own[0].line), len(own))
                self.warnings.append(
                    f"{file}, {where}: this does not seem to be in the language "
                    f"{own[0].language!r}, so a translation may pass for a paraphrase"
                )

    def skip(self, reasons: dict[int, str]) -> None:
        """Leave out the sentences with these numbers."""
        for number, reason in reasons.items():
            corpus, row, line, text, _ = self.sentences[number]
            skipped = Skipped(row, line, reason, text)
            if self._strict or len(reasons) == len(self.sentences):
                refuse_skipped(self._files[corpus], [skipped])
            self._skipped[corpus].append(skipped)
        self.sentences = [each for n, each in enumerate(self.sentences) if n not in reasons]

    @property
    def languages(self) -> list[str]:
        return list(dict.fromkeys(sentence.language for sentence in self.sentences))

    def beside(self, table: pd.DataFrame) -> pd.DataFrame:
        """With the row and the own columns of each ``sentence``, in place of that number."""
        own = [self.sentences[number] for number in table["sentence"]]
        table = table.drop(columns="sentence").assign(row=[each.row for each in own])
        columns = [
            table_rows(self._columns[str(name)], part["row"].tolist()).set_axis(part.index)
            for name, part in table.groupby("corpus", sort=False)
            if name in self._columns
        ]
        return beside(table, pd.concat(columns).reindex(table.index)) if columns else table

    @property
    def skipped(self) -> pd.DataFrame:
        tables = [skipped_table(rows).assign(corpus=name) for name, rows in self._skipped.items()]
        return pd.concat(tables, ignore_index=True)


def other_language(sentence: str, expected: str) -> str | None:
    """The language of a sentence that is clearly not in the expected one.

    A name or a greeting can look like any language, so one or two words are never another's.
    """
    if len(word_spans(sentence)) < 3:
        return None
    found = likelihoods(sentence)
    likeliest = next(iter(found))
    return likeliest if found[likeliest] >= max(0.4, 100 * found[expected]) else None


def _names(corpora: Sequence[str | pd.DataFrame]) -> list[str]:
    """The files' stems, unless that would confuse two."""
    paths = [c if isinstance(c, str) else f"corpus {n}" for n, c in enumerate(corpora, 1)]
    for path in paths:
        if paths.count(path) > 1:
            raise InputError(f"{path} is given twice")
    stems = [PurePath(path).stem for path in paths]
    return stems if len(set(stems)) == len(stems) else paths


def _other_columns(table: pd.DataFrame, example: Example) -> pd.DataFrame:
    """All but that of the sentences, which every table has as ``source``."""
    return table.loc[:, [str(cell) != example.text for cell in table.iloc[example.row]]]


def _is_plain_text(corpus: Corpus) -> bool:
    return corpus.reading.get("format", "").startswith("plain text")


def _empty_lines(corpus: Corpus) -> list[Skipped]:
    """The reader passes over them, and whoever expects a result for each line should know."""
    if not _is_plain_text(corpus):
        return []
    lines = sorted({0, *(e.line for e in corpus.examples), *(s.line for s in corpus.skipped)})
    return [
        Skipped(line - 1, line, "the line is empty")
        for before, after in pairwise(lines)
        for line in range(before + 1, after)
    ]
