"""Which word each row is a use of."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from unicodedata import normalize

from polyseme.corpus import Corpus
from polyseme.readers.labels import label_key, merge_spellings
from polyseme.readers.matching import fold
from polyseme_flows.steps.labelled import narrowed

#: The label that ``with_words`` adds. A header has no capitals, so no column has this name.
WORD = "Word"


def word_column(corpus: Corpus, given: str = "") -> str:
    """The given one, or else ``lemma``, ``word`` or the one that names the targets, if any."""
    if given:
        narrowed(corpus, [label_key(given)])
        return label_key(given)
    known = corpus.label_names
    return next((name for name in ("lemma", "word", corpus.target_column) if name in known), "")


def words_of(corpora: Sequence[Corpus], given: str = "") -> list[list[str]]:
    """For each corpus's examples, the cell of ``word_column``, or else the target in lower case.

    Spellings that differ only in case or spaces become the commonest, unless the column is
    ``given``: a user may well keep ``May`` and ``may`` apart there.
    """
    cells, forms = list[str](), list[str]()
    for corpus in corpora:
        column = word_column(corpus, given)
        cells += [e.labels.get(column, "").strip() for e in corpus.examples]
        forms += [" ".join(normalize("NFC", e.surface.lower()).split()) for e in corpus.examples]
    # A target joins a cell that is spelled alike, and of several the one in lower case.
    spelled = {fold(word): word for own in (forms, cells) for word in sorted(set(own))}
    words = [cell or spelled[fold(form)] for cell, form in zip(cells, forms, strict=True)]
    merged = iter(words if given else merge_spellings("", words)[0])
    return [list(islice(merged, len(corpus.examples))) for corpus in corpora]


def with_words(
    corpora: Sequence[Corpus], given: str = "", others: Sequence[str] = ()
) -> list[Corpus]:
    """With the label ``WORD``, and narrowed to it and to the ``others`` that are not empty."""
    found = []
    for corpus, words in zip(corpora, words_of(corpora, given), strict=True):
        columns = [name for name in others if name]
        examples = [
            replace(example, labels={**example.labels, WORD: word})
            for example, word in zip(narrowed(corpus, columns).examples, words, strict=True)
        ]
        found.append(narrowed(replace(corpus, examples=examples), [WORD, *columns]))
    return found
