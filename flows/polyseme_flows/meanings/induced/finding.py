"""What was found of each word, in words."""

from collections.abc import Iterator, Sequence

import pandas as pd

from polyseme.activations import DEFAULT_MODEL
from polyseme.models.names import short_name
from polyseme_analyzer.induction.requests import LEAST_USES
from polyseme_flows.report.phrases import listed, short_names
from polyseme_flows.steps.tables import Row, of
from polyseme_flows.steps.vectors import Embedded

#: From this ``by_form``, a word's clusters are its forms, and from the second they partly are.
FORMS, PARTLY_FORMS = 0.8, 0.4
#: Below this ``stability`` the clusters, or the lack of them, are called unstable.
STABLE = 0.7
_NAMED = 6


def state_finding(words: pd.DataFrame) -> str:
    names = short_names(words["model"])
    return "\n".join(_sentences(of(words, model=model), name) for model, name in names.items())


def verdict(word: Row) -> str:
    """What qualifies one row of ``word_clusters``, if anything does."""
    if pd.isna(word["stability"]):
        return "too few independent uses to split"
    notes = ["unstable"] * (word["stability"] < STABLE)
    if word["by_form"] >= PARTLY_FORMS:
        notes.append(f"the clusters are {'partly ' * (word['by_form'] < FORMS)}its forms")
    return "; ".join(notes)


def counted(clusters: int) -> str:
    return "one cluster" if clusters == 1 else f"{clusters} clusters"


def _sentences(words: pd.DataFrame, name: str) -> str:
    tried = words.dropna(subset="stability").sort_values("n", ascending=False, kind="stable")
    where, split = f"In layer {words['layer'].iloc[0]} of {name}", tried[tried["clusters"] > 1]
    if tried.empty:
        return f"{where}, no word has enough independent uses to be split."
    if len(tried) == 1:
        (word,) = tried.to_dict("records")
        said = [
            f"{where}, the {word['n']:,} uses of {word['word']!r} form "
            f"{counted(word['clusters'])}, with a stability of {word['stability']:.2f}."
        ]
    else:
        each = _some([f"{row.word!r} ({row.clusters})" for row in split.itertuples()])
        said = [
            f"{where}, the uses of {len(split):,} of {len(tried):,} words form several clusters"
            f"{': ' * bool(each)}{each}. The median stability is {tried['stability'].median():.2f}."
        ]
    remarks = {
        "The clusters of {} are the word's forms, and need not be senses.": split[
            split["by_form"] >= FORMS
        ],
        "The clusters of {} partly follow the word's forms.": split[
            split["by_form"].between(PARTLY_FORMS, FORMS, inclusive="left")
        ],
        "The answer for {} changes when sentences are left out.": tried[
            tried["stability"] < STABLE
        ],
    }
    said += [remark.format(_words(rows)) for remark, rows in remarks.items() if len(rows)]
    if len(split) < len(tried):
        said.append("One cluster is no proof of one sense: rare or close senses are missed.")
    return " ".join(said)


def doubts(words: pd.DataFrame, embedded: Sequence[Embedded]) -> Iterator[str]:
    few = words[words["stability"].isna()].drop_duplicates("word")
    if len(few):
        yield (
            f"a word needs uses from {2 * LEAST_USES} independent sentences to be split, so "
            f"there is one cluster for {_words(few)}"
        )
    for vectors in embedded:
        model, layer = vectors.model, max(vectors.selection.layers)
        if (short_name(model.name), layer) != (short_name(DEFAULT_MODEL), model.depth):
            yield (
                f"the default separation was chosen on the last layer of {DEFAULT_MODEL}. Layer "
                f"{layer} of {model.name} may split more or less readily: try it on a word "
                "whose senses you know"
            )


def _words(rows: pd.DataFrame) -> str:
    return _some([repr(word) for word in rows["word"]])


def _some(names: Sequence[str]) -> str:
    if len(names) <= _NAMED + 1:
        return listed(names)
    return listed([*names[:_NAMED], f"{len(names) - _NAMED:,} more"])
