"""The training, validation and test files, cut down to the rows that every method can use."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from polyseme.corpus import Corpus, Example, place
from polyseme.errors import InputError
from polyseme.readers import ReadOptions, read_corpus
from polyseme.readers.conditions import columns_named
from polyseme.readers.labels import label_key
from polyseme.readers.parts import filtered_columns
from polyseme.readers.rows import quoted, require_usable
from polyseme.readers.saved import with_saved
from polyseme.readers.text import format_stem
from polyseme_flows.aspect.settings import AspectSettings
from polyseme_flows.services import Services
from polyseme_flows.steps.aligning import flag_warnings, skip, unaligned_rows
from polyseme_flows.steps.labelled import narrowed, respelled
from polyseme_flows.steps.tables import skipped_by_file

_PAIRS_IN_NAME = re.compile(r"(?<![a-z])(min(imal)?)?pairs?(?![a-z])")
_MOST_NAMED = 10


@dataclass(frozen=True)
class Splits:
    """The examples have one label, ``label``."""

    label: str
    train: Corpus
    val: Corpus
    #: By the name that the tables give each.
    tests: dict[str, Corpus]
    #: For each test set of minimal pairs, the pair of each of its input rows.
    pairs: dict[str, dict[int, str]]

    @property
    def corpora(self) -> list[Corpus]:
        return [self.train, self.val, *self.tests.values()]

    @property
    def skipped(self) -> pd.DataFrame:
        return skipped_by_file((corpus.source, corpus.skipped) for corpus in self.corpora)


def read_splits(settings: AspectSettings, services: Services) -> Splits:
    label, tested = label_key(settings.label), [*settings.tests, *settings.pairs]
    names, sources = _test_names(tested), [settings.train, settings.val, *tested]
    read = [
        replace(corpus, source=f"the {name} DataFrame")
        if isinstance(source, pd.DataFrame)
        else corpus
        for at, (source, name) in enumerate(zip(sources, ["train", "val", *names], strict=True))
        for corpus in [(_read_training if at < 2 else read_corpus)(source, settings.reading)]
    ]
    train, *others = (_usable(narrowed(c, [label]), label, settings, services) for c in read)
    counts = Counter(example.labels[label] for example in train.examples)
    if len(counts) < 2 or max(counts.values()) < 2:
        how = f"is {quoted(min(counts))}" if len(counts) < 2 else "is different"
        raise InputError(
            f"{train.source}: {label} {how} in every row, so there is nothing to learn"
        )
    if not with_saved(settings.train, settings.reading)[0].exact_labels:
        others = [respelled(corpus, train, label) for corpus in others]
    val, *tests = (_check_labels(c, counts, label, settings.reading.strict) for c in others)
    pairs = {
        name: {e.row: e.labels.get("pair", str(e.row // 2)) for e in corpus.examples}
        for number, (name, corpus) in enumerate(zip(names, read[2:], strict=True))
        if number >= len(settings.tests)
        or "pair" in corpus.label_names
        or _PAIRS_IN_NAME.search(name.lower())
    }
    return Splits(label, train, val, dict(zip(names, tests, strict=True)), pairs)


def tested_rows(settings: AspectSettings) -> pd.DataFrame:
    """Those that ``by`` divides."""
    tested = (read_corpus(own, settings.reading) for own in (*settings.tests, *settings.pairs))
    return pd.concat(map(filtered_columns, tested), ignore_index=True)


def _read_training(source: str | pd.DataFrame, options: ReadOptions) -> Corpus:
    """A filter on a column that only the test files have leaves the training as it is."""
    if not options.where:
        return read_corpus(source, options)
    whole = read_corpus(source, replace(options, where=(), strict=False))
    names = {label_key(str(name)) for name in filtered_columns(whole).columns}
    lacking = sorted(set().union(*map(columns_named, options.where)) - names)
    known = tuple(each for each in options.where if columns_named(each) <= names)
    corpus = read_corpus(source, replace(options, where=known))
    notes = [
        f"{corpus.source} has no column {quoted(name)}, so a filter that names it is not applied"
        for name in lacking
    ]
    return replace(corpus, warnings=[*corpus.warnings, *notes])


def _test_names(sources: Sequence[str | pd.DataFrame]) -> list[str]:
    """Each file's stem, behind its folder's name if another file has the same."""
    paths = [
        Path(source).absolute()
        if isinstance(source, str)
        else Path(f"test_{n}" if n > 1 else "test")
        for n, source in enumerate(sources, start=1)
    ]
    stems = Counter(map(format_stem, paths))
    names = [f"{p.parent.name}/" * (stems[format_stem(p)] > 1) + format_stem(p) for p in paths]
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"{count} test files would be called {name}: rename one, or drop it")
    return names


def _usable(corpus: Corpus, label: str, settings: AspectSettings, services: Services) -> Corpus:
    """A row that one model cannot align is kept from all, so that their figures compare."""
    examples, warnings = corpus.examples, list(corpus.warnings)
    unlabelled = ((n, e) for n, e in enumerate(examples) if not e.labels[label].strip())
    lost = {number: skip(example, f"it has no {label}") for number, example in unlabelled}
    for model in settings.models:
        info = services.embedder.describe(model)
        window = info.max_tokens
        if "probe" not in settings.methods:
            warnings += info.mask_warnings((e.text for e in examples), as_mask=False)
        if settings.fine_tunes:
            window = min(window, settings.recipe.max_tokens)
        asked = settings.embedding(model, window=window, mask_token=corpus.mask_token)
        alignments = services.embedder.align(examples, asked)
        lost = unaligned_rows(corpus, alignments, model) | lost
        warnings += [f"{corpus.source}: {text}" for text in flag_warnings(alignments, model)]
    kept = [example for number, example in enumerate(examples) if number not in lost]
    skipped = [*corpus.skipped, *lost.values()]
    require_usable(corpus.source, len(kept), sorted(skipped), settings.reading.strict)
    return replace(corpus, examples=kept, skipped=skipped, warnings=warnings)


def _check_labels(corpus: Corpus, trained: Iterable[str], label: str, strict: bool) -> Corpus:
    known = set(trained)
    strangers: list[Example] = [e for e in corpus.examples if e.labels[label] not in known]
    if not strangers:
        return corpus
    places = [
        f"{place(e.row, e.line)} ({quoted(e.labels[label])})" for e in strangers[:_MOST_NAMED]
    ]
    more = f" and {len(strangers) - len(places):,} more" if len(strangers) > len(places) else ""
    fault = f"{corpus.source}, {', '.join(places)}{more}: no training row has this {label}"
    if len(strangers) == len(corpus.examples):
        some = ", ".join(map(quoted, sorted(known)[:_MOST_NAMED]))
        raise InputError(f"{fault}. No row of the file has one of theirs, such as {some}")
    if strict:
        raise InputError(fault)
    return replace(corpus, warnings=[*corpus.warnings, f"{fault}, so it counts as an error"])
