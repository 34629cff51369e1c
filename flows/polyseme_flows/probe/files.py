"""The training file and the test file, and the way back from the analyzer's rows to their lines."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from polyseme.corpus import Corpus, Example, Skipped
from polyseme.readers import read_corpus
from polyseme.readers.labels import label_key
from polyseme.readers.saved import with_saved
from polyseme_analyzer.probing.requests import ProbeOptions
from polyseme_analyzer.probing.rows import Unused
from polyseme_flows.probe import labels
from polyseme_flows.probe.settings import ProbeSettings
from polyseme_flows.steps.aligning import skip
from polyseme_flows.steps.labelled import concordance, narrowed, respelled
from polyseme_flows.steps.predictions import with_own_columns
from polyseme_flows.steps.probed_rows import blanked
from polyseme_flows.steps.tables import skipped_by_file


@dataclass(frozen=True)
class Files:
    """Examples are counted through the training corpus and on through the test corpus."""

    #: One or two. Every target is kept, so that a probe for another label finds its vectors.
    corpora: list[Corpus]
    #: With the columns named as the corpora have them.
    options: ProbeOptions
    #: Whether the label is one to regress.
    numbers: bool
    #: What the user may not have meant.
    doubts: list[str]

    @property
    def examples(self) -> list[Example]:
        return [example for corpus in self.corpora for example in corpus.examples]

    def without(self, numbers: Collection[int]) -> list[list[Example]]:
        """Each corpus's examples, where those of these numbers have lost the label to predict."""
        examples = blanked(self.examples, numbers, self.options.label)
        cut = len(self.corpora[0].examples)
        return [part for part in (examples[:cut], examples[cut:]) if part]

    def beside_rows(self, predictions: pd.DataFrame) -> pd.DataFrame:
        """Each between its target's place and its input's columns. All are of the last file."""
        every = self.examples
        examples = [every[number] for number in predictions["example"]]
        table = concordance(examples).join(predictions.drop(columns="example"))
        return with_own_columns(table, self.corpora[-1], examples)

    def locate(self, unused: Iterable[Unused]) -> list[list[Skipped]]:
        """For each corpus."""
        examples, cut = self.examples, len(self.corpora[0].examples)
        found: list[list[Skipped]] = [[] for _ in self.corpora]
        for row in unused:
            found[row.example >= cut].append(skip(examples[row.example], row.reason))
        return found


def read_files(settings: ProbeSettings) -> Files:
    given = settings.options
    label, group, erase = map(label_key, (given.label, given.group, given.erase))
    options = replace(given, label=label, group=group, erase=erase)
    sources = [settings.corpus] if settings.cross_validates else [settings.corpus, settings.test]
    columns = [column for column in (label, group, erase) if column]
    corpora = [narrowed(read_corpus(source, settings.reading), columns) for source in sources]
    guessed, cells = settings.label_as == "auto", labels.cells_of(corpora, label)
    numbers = settings.label_as == "numbers"
    if guessed and settings.reading.where:
        # Every part of a file gets the same kind of probe.
        whole = [read_corpus(s, replace(settings.reading, where=(), strict=False)) for s in sources]
        numbers = labels.has_fractions(labels.cells_of(whole, label))
    numbers |= guessed and labels.has_fractions(cells)
    if numbers:
        corpora, doubts = labels.as_numbers(corpora, label, guessed), _idle(options)
    else:
        doubts = labels.pooled_senses(corpora, label) + labels.scale_hint(cells, label) * guessed
    if len(corpora) > 1 and not with_saved(settings.corpus, settings.reading)[0].exact_labels:
        for column in filter(None, (label, erase)):
            corpora[1] = respelled(corpora[1], corpora[0], column)
    return Files(corpora, options, numbers, doubts)


def _idle(options: ProbeOptions) -> list[str]:
    """With an erasure, they still serve the probes for the erased label."""
    return [
        f"--{name.replace('_', '-')} has no effect: a ridge regression is solved exactly"
        for name in ("max_iterations", "passes")
        if getattr(options, name) != getattr(ProbeOptions, name) and not options.erase
    ]


def rows_table(skipped: Sequence[Iterable[Skipped]]) -> pd.DataFrame:
    """The skipped rows of each corpus, with a column that says which file they are in."""
    names = ("train", "test") if len(skipped) > 1 else ("corpus",)
    return skipped_by_file(zip(names, skipped, strict=True))
