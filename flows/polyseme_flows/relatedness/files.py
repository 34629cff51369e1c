"""The files of pairs, checked and labelled for the analyzer. No model's weights are needed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import pandas as pd

from polyseme.corpus import Corpus, Example
from polyseme.errors import InputError
from polyseme.protocols import Embedder
from polyseme.readers import read_corpus
from polyseme.readers.folders import files_under
from polyseme.readers.labels import label_key
from polyseme.readers.options import ReadOptions
from polyseme.readers.parts import filtered_columns
from polyseme.readers.rows import refuse_skipped
from polyseme.readers.sources import read_judged_pairs
from polyseme.readers.tables import source_path
from polyseme_analyzer.relatedness.requests import LEAST_PAIRS
from polyseme_flows.relatedness.baselines import BASELINES
from polyseme_flows.relatedness.ratings import by_rater, in_file, single_ratings
from polyseme_flows.relatedness.settings import RelatednessSettings
from polyseme_flows.settings import Source
from polyseme_flows.steps.aligning import skip
from polyseme_flows.steps.labelled import narrowed
from polyseme_flows.steps.pairs import whole_pairs
from polyseme_flows.steps.words import WORD, with_words

#: The label with a pair's mean rating. A header has no capitals, so no column has this name.
RATING = "Rating"


@dataclass(frozen=True)
class Rated:
    #: A pair with no rating stays, so that its vectors serve another column. It is skipped too.
    corpus: Corpus
    #: For each pair, what each of its raters said.
    singles: list[list[float]]

    @property
    def means(self) -> set[float]:
        return {_mean(own) for own in self.singles if own}


def rows(settings: RelatednessSettings) -> pd.DataFrame:
    return filtered_columns(_read(settings.pairs, settings.reading))


def read_files(settings: RelatednessSettings, embedder: Embedder) -> list[Rated]:
    """The pairs, and then the test pairs. Ratings with only two values become 0 and 1."""
    corpora = [_read(source, settings.reading) for source in settings.sources]
    columns = [*map(label_key, settings.rating), label_key(settings.rater)]
    files = [_rated(c, settings, embedder) for c in with_words(corpora, settings.word, columns)]
    scale = sorted(files[0].means)
    if len(scale) == 2 and (others := files[-1].means - set(scale)):
        raise InputError(
            f"{files[-1].corpus.source} has the rating {min(others):g}, and "
            f"{files[0].corpus.source} has only {scale[0]:g} and {scale[1]:g}"
        )
    coded = dict(zip(scale, (0.0, 1.0), strict=True)) if len(scale) == 2 else {}
    if coded and scale != [0, 1]:
        note = (
            f"{files[0].corpus.source}: the only ratings are {scale[0]:g} and {scale[1]:g}, so "
            "they are read as different and the same"
        )
        files[0] = _warned(files[0], note)
    files = [replace(file, corpus=_labelled(file, coded)) for file in files]
    return [*files[:1], *(_with_repeats_noted(test, files[0]) for test in files[1:])]


def _read(source: Source, options: ReadOptions) -> Corpus:
    path = source_path(source) if isinstance(source, str) else None
    files = files_under(path) if path and path.is_dir() else []
    graphs = any(file.match("judg*ments.[ct]sv") for file in files)
    corpus = read_judged_pairs(str(source), options) if graphs else read_corpus(source, options)
    if not corpus.paired:
        raise InputError(
            f"{corpus.source} has one use in each row. A table of pairs has the columns sentence1 "
            "and sentence2, and no column sentence or text"
        )
    return corpus


def _rated(corpus: Corpus, settings: RelatednessSettings, embedder: Embedder) -> Rated:
    columns, strict = [label_key(name) for name in settings.rating], settings.reading.strict
    for model in settings.models:
        corpus = whole_pairs(corpus, embedder, settings.embedding(model), strict)
    file = Rated(corpus, single_ratings(corpus, columns, settings.same))
    if settings.rater:
        file = _merged(file, label_key(settings.rater))
    corpus, firsts = file.corpus, file.corpus.examples[::2]
    unrated = [
        skip(use, "it has no rating" + in_file(corpus, use))
        for use, own in zip(firsts, file.singles, strict=True)
        if not own
    ]
    if strict:
        refuse_skipped(corpus.source, unrated)
    if (count := len(firsts) - len(unrated)) < LEAST_PAIRS:
        raise InputError(f"{corpus.source}: {LEAST_PAIRS} rated pairs are needed, not {count}")
    if len(file.means) < 2:
        raise InputError(f"{corpus.source}: every pair has the same rating")
    warnings = [*corpus.warnings]
    if repeats := len(firsts) - len(set(_identities(corpus))):
        warnings.append(
            f"{corpus.source}: {repeats} of {len(firsts)} rows repeat an earlier pair, and count "
            "as further pairs. If a row is one person's rating, give --rater"
        )
    skipped = sorted([*corpus.skipped, *unrated])
    return replace(file, corpus=replace(corpus, skipped=skipped, warnings=warnings))


def _identities(corpus: Corpus) -> list[frozenset[object]]:
    """A pair is the same in either order."""
    uses = [(use.text, use.spans) for use in corpus.examples]
    return [frozenset(sides) for sides in zip(uses[::2], uses[1::2], strict=True)]


def _merged(file: Rated, rater: str) -> Rated:
    """A pair's first row stands for all its rows."""
    uses, found = file.corpus.examples, dict[object, list[int]]()
    for number, identity in enumerate(_identities(file.corpus)):
        found.setdefault(identity, []).append(number)
    singles = [
        by_rater((uses[2 * n].labels[rater], value) for n in own for value in file.singles[n])
        for own in found.values()
    ]
    examples = [uses[2 * own[0] + side] for own in found.values() for side in range(2)]
    return Rated(replace(file.corpus, examples=examples), singles)


def _labelled(file: Rated, coded: dict[float, float]) -> Corpus:
    uses, examples = file.corpus.examples, list[Example]()
    for first, second, own in zip(uses[::2], uses[1::2], file.singles, strict=True):
        added = {name: repr(measure(first, second)) for name, measure in BASELINES.items()}
        added[RATING] = repr(coded.get(_mean(own), _mean(own))) if own else ""
        examples += [replace(use, labels={**use.labels, **added}) for use in (first, second)]
    return narrowed(replace(file.corpus, examples=examples), [WORD, RATING])


def _with_repeats_noted(test: Rated, fitted: Rated) -> Rated:
    seen, own = set(_identities(fitted.corpus)), _identities(test.corpus)
    if not (count := sum(identity in seen for identity in own)):
        return test
    warning = (
        f"{test.corpus.source}: {count} of {len(own)} test pairs are in {fitted.corpus.source} "
        "too, which flatters all that is fitted or chosen there"
    )
    return _warned(test, warning)


def _warned(file: Rated, warning: str) -> Rated:
    return replace(file, corpus=replace(file.corpus, warnings=[*file.corpus.warnings, warning]))


def _mean(ratings: Sequence[float]) -> float:
    """Rounded, so that equal means are tied."""
    return float(f"{fmean(ratings):.12g}")
