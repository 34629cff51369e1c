"""Read corpora. Importing this is cheap: the readers, and pandas, load on first use."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING

from polyseme.errors import InputError
from polyseme.readers.options import DEFAULT_OPTIONS, ReadOptions

if TYPE_CHECKING:
    import pandas as pd

    from polyseme.corpus import Corpus

    Readable = str | PathLike[str] | pd.DataFrame | Iterable[str]

__all__ = ["ReadOptions", "read_corpus", "read_sentences"]


def read_corpus(source: Readable, options: ReadOptions = DEFAULT_OPTIONS) -> Corpus:
    """Read a table, sentences or a published corpus into one example a target, in input order.

    Rows that cannot be used are listed in ``skipped``. With ``options.strict``, or when no row
    is usable, they raise an :class:`~polyseme.errors.InputError`.
    """
    return _read(source, options, sentences=False)


def read_sentences(source: Readable, options: ReadOptions = DEFAULT_OPTIONS) -> Corpus:
    """Like :func:`read_corpus`, but each row's one span is its whole sentence, without marks."""
    return _read(source, options, sentences=True)


def _read(source: Readable, options: ReadOptions, *, sentences: bool) -> Corpus:
    from polyseme.readers.lists import as_frame
    from polyseme.readers.lookups import lookups_of
    from polyseme.readers.saved import with_saved
    from polyseme.readers.sources import read_source

    source = source if isinstance(source, str | PathLike) else as_frame(source)
    options, notes = with_saved(source, options)
    try:
        with lookups_of(source):
            corpus = read_source(source, options, sentences=sentences)
    except InputError as error:
        if notes:
            raise InputError(f"{error}. {notes[0]}") from error
        raise
    return replace(corpus, warnings=[*notes, *corpus.warnings])
