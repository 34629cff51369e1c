"""Hand each source to the reader of its format."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from polyseme.corpus import Corpus
from polyseme.errors import InputError
from polyseme.readers.conllu import read_treebank
from polyseme.readers.corpora.coarsewsd import read_coarsewsd
from polyseme.readers.corpora.judgments import read_judgments
from polyseme.readers.corpora.mcl_wic import read_mcl_wic
from polyseme.readers.corpora.usage_graphs import read_uses
from polyseme.readers.corpora.wic import read_wic
from polyseme.readers.corpora.wsd_xml import read_wsd_xml
from polyseme.readers.folders import check_size, files_under, joined
from polyseme.readers.options import DEFAULT_OPTIONS, ReadOptions
from polyseme.readers.parts import kept_rows
from polyseme.readers.rows import require_usable
from polyseme.readers.semcor import has_semcor_name, read_semcor
from polyseme.readers.tables import read_table, source_path
from polyseme.readers.text import format_suffix
from polyseme.readers.use_pairs import single_or_paired, text_headers


class Format(NamedTuple):
    name: str
    #: What its files are called, in lower case and without ``.gz``.
    files: str
    #: Gives None for a file that has only the name. The flag asks for whole sentences.
    read: Callable[[Path, ReadOptions, bool], Corpus | None]

    def names(self, file: Path) -> bool:
        return bool(re.fullmatch(self.files, file.name.lower().removesuffix(".gz")))

    def corpora(
        self, files: list[Path], options: ReadOptions, sentences: bool
    ) -> Iterator[tuple[Path, Corpus]]:
        for file in filter(self.names, files):
            if corpus := self.read(file, options, sentences):
                yield file, corpus


FORMATS = (
    Format("CoNLL-U", r".*\.(conllu?|conllup|cupt)", read_treebank),
    Format("WiC", r".*\.data\.txt", read_wic),
    Format("CoarseWSD-20", r".*\.data\.txt", read_coarsewsd),
    Format("MCL-WiC", r".*\.data", read_mcl_wic),
    Format("word usage graphs", r"uses\.[ct]sv", read_uses),
    Format("unified WSD XML", r".*\.xml", read_wsd_xml),
)
#: Read only when named, since the folder of a usage graph stands for its uses.
_JUDGMENTS = Format("judgments of word usage graphs", r"judge?ments\.[ct]sv", read_judgments)


def read_source(
    source: str | PathLike[str] | pd.DataFrame, options: ReadOptions, *, sentences: bool
) -> Corpus:
    if isinstance(source, pd.DataFrame):
        corpus = _read_table(source, options, sentences)
    elif (path := source_path(source)).is_dir():
        corpus = _read_folder(path, options, sentences)
    else:
        corpus = _read_file(path, options, sentences)
    return _usable(corpus, options)


def read_judged_pairs(
    folder: str | PathLike[str], options: ReadOptions = DEFAULT_OPTIONS
) -> Corpus:
    """The pairs of uses that were rated, for all the words in a folder of word usage graphs."""
    root = source_path(folder)
    files = files_under(root)
    check_size(root, filter(_JUDGMENTS.names, files))
    corpora = dict(_JUDGMENTS.corpora(files, options, False))
    if not corpora:
        raise InputError(f"{root} holds no judgments.tsv or judgments.csv beside a file of uses")
    return _usable(_joined(root, files, _JUDGMENTS, corpora), options)


def _usable(corpus: Corpus, options: ReadOptions) -> Corpus:
    corpus = kept_rows(corpus, options)
    require_usable(corpus.source, len(corpus.examples), corpus.skipped, options.strict)
    return replace(corpus, mask_token=options.mask_token)


def _read_file(path: Path, options: ReadOptions, sentences: bool) -> Corpus:
    for each in (*FORMATS, _JUDGMENTS):
        for _, corpus in each.corpora([path], options, sentences):
            return corpus
    if format_suffix(path) == ".xml" or has_semcor_name(Path(path.name.removesuffix(".gz"))):
        return _read_semcor(path, options, sentences)
    return _read_table(path, options, sentences)


def _read_folder(root: Path, options: ReadOptions, sentences: bool) -> Corpus:
    files = files_under(root)
    if any(map(has_semcor_name, files)):
        return _read_semcor(root, options, sentences)
    check_size(root, (file for file in files if any(each.names(file) for each in FORMATS)))
    found = {
        each: corpora
        for each in FORMATS
        if (corpora := dict(each.corpora(files, options, sentences)))
    }
    if not found:
        raise InputError(
            f"{root} is a folder that holds no SemCor files, and no "
            f"{', '.join(each.name for each in FORMATS[:-1])} or {FORMATS[-1].name}. "
            "For a table, name its file"
        )
    if len(found) > 1:
        kinds = [f"{each.name} ({min(own).relative_to(root)})" for each, own in found.items()]
        raise InputError(f"{root} holds {' and '.join(kinds)}: name the folder of one corpus")
    return _joined(root, files, *found.popitem())


def _joined(root: Path, files: list[Path], kind: Format, corpora: dict[Path, Corpus]) -> Corpus:
    corpus = joined(root, corpora)
    left_out = [
        f"{file} is left out, since it is not in the layout of {kind.name}"
        for file in filter(kind.names, files)
        if file not in corpora
    ]
    return replace(corpus, warnings=[*left_out, *corpus.warnings])


def _read_semcor(path: Path, options: ReadOptions, sentences: bool) -> Corpus:
    if sentences or options.all_words:
        raise InputError(f"{path} is read as SemCor, whose targets are its tagged words")
    return read_semcor(path)


def _read_table(source: Path | pd.DataFrame, options: ReadOptions, sentences: bool) -> Corpus:
    table = read_table(source, options, expected=text_headers(options))
    frame = source if isinstance(source, pd.DataFrame) else None
    corpus = single_or_paired(table, options, sentences, frame)
    return replace(corpus, malformed=frozenset(table.faults))
