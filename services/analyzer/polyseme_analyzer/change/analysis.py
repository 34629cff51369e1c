"""Each word's distance between two periods: at each layer, and over all that see context."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from polyseme.analyses import Findings, Selected
from polyseme.errors import InputError
from polyseme.progress import OnProgress, Progress
from polyseme_analyzer.change import distances
from polyseme_analyzer.change.requests import ChangeRequest
from polyseme_analyzer.change.shuffling import default_shuffles, shuffled_p
from polyseme_analyzer.change.units import Uses
from polyseme_analyzer.resampling import Floats, generator, holm

#: The most numbers that are held at a time. More words are taken in several passes.
_HELD = 2**28
Row = dict[str, Any]


def measure(selected: Selected, request: ChangeRequest, on_progress: OnProgress) -> Findings:
    layers = request.selection.layers or selected.stored.info.settings.layers
    words = _words(selected, request)
    tested = sum(uses.testable for uses in words.values())
    by_layer, by_word, by_use = list[Row](), list[Row](), list[pd.DataFrame]()
    for done, (word, stack) in enumerate(_vectors(selected, words, layers)):
        on_progress(Progress("Comparing periods", done, len(words), "words"))
        uses, rng = words[word], generator(request.seed, word)
        shuffles = request.shuffles or default_shuffles(tested, len(uses.later_units))
        for layer, vectors in zip(layers, stack, strict=True):
            row = _compare(vectors, uses, shuffles, rng)
            by_layer.append({"word": word, "layer": layer, **row})
        # Side by side, so that a cosine is the mean of the layers' cosines.
        contextual = [own for layer, own in zip(layers, stack, strict=True) if layer] or stack
        joined = np.hstack(contextual) / np.sqrt(len(contextual))
        row = _compare(joined, uses, shuffles, rng) | {"form_shift": uses.form_shift}
        row |= _same_form(joined, uses, row, shuffles, rng)
        by_word.append({"word": word, **row, "shuffles": shuffles})
        by_use.append(_place(joined, uses).assign(example=selected.stored.kept[uses.rows]))
    on_progress(Progress("Comparing periods", len(words), len(words), "words"))

    change, summary = pd.DataFrame(by_layer), pd.DataFrame(by_word)
    change["p"] = change.groupby("layer")["p_raw"].transform(holm)
    summary = summary.assign(p=holm(summary["p_raw"]), p_same_form=holm(summary["p_same_form"]))
    placed = pd.concat(by_use).sort_values("example", ignore_index=True)
    return Findings({"change": change, "words": summary, "uses": placed})


def _words(selected: Selected, request: ChangeRequest) -> dict[str, Uses]:
    """Those with a use in each period."""
    periods = np.array(selected.labels(request.period), dtype=object)
    rows = pd.DataFrame({"word": selected.labels(request.word), "later": periods == request.second})
    if request.group:
        selected.labels(request.group)
    rows = rows[rows["later"] | (periods == request.first)]
    words = {}
    for word, own in rows.groupby("word", sort=True):
        if own["later"].nunique() == 2:
            numbers = own.index.to_numpy()
            examples = [selected.examples[n] for n in selected.stored.kept[numbers]]
            words[str(word)] = Uses.of(numbers, examples, own["later"].to_numpy(), request.group)
    if not words:
        raise InputError(f"no word has uses in both {request.first!r} and {request.second!r}")
    return words


def _vectors(
    selected: Selected, words: dict[str, Uses], layers: Sequence[int]
) -> Iterator[tuple[str, list[Floats]]]:
    """Each word's unit vectors at each layer."""
    sizes = np.cumsum([len(uses.rows) for uses in words.values()])
    passes = sizes * len(layers) * selected.stored.info.model.width // _HELD
    for number in np.unique(passes):
        names = [word for word, own in zip(words, passes, strict=True) if own == number]
        held: dict[str, list[Any]] = {word: [] for word in names}
        for layer in map(selected.layer, layers):
            for word in names:
                held[word].append(layer[words[word].rows])
        for word in names:
            yield word, [normalize(own.astype(float)) for own in held.pop(word)]


def _compare(vectors: Floats, uses: Uses, shuffles: int, rng: np.random.Generator) -> Row:
    means, (value, low, high) = uses.means(vectors), distances.between(vectors, uses)
    anywhere = np.zeros(len(means), dtype=np.intp)
    p = shuffled_p(means, uses.later_units, anywhere, shuffles, rng) if uses.testable else np.nan
    return {
        **{"distance": value, "low": low, "high": high, "p": np.nan, "p_raw": p},
        **distances.spreads(means, uses),
        **{"n": len(vectors), "n_first": (~uses.later).sum(), "n_second": uses.later.sum()},
    }


def _same_form(
    vectors: Floats, uses: Uses, row: Row, shuffles: int, rng: np.random.Generator
) -> Row:
    """The test again, with periods shuffled only among uses of one form."""
    if not uses.testable or not np.ptp(uses.unit_forms):
        return {"p_same_form": row["p_raw"]}
    means = uses.means(vectors)
    return {"p_same_form": shuffled_p(means, uses.later_units, uses.unit_forms, shuffles, rng)}


def _place(vectors: Floats, uses: Uses) -> pd.DataFrame:
    """On the first two principal components, which are found without the periods."""
    left, lengths, _ = randomized_svd(vectors - vectors.mean(axis=0), 2, n_iter=4, random_state=0)
    x, y = (left * lengths).T
    distinct = distances.distinctness(vectors, uses) if uses.testable else np.nan
    return pd.DataFrame({"distinctness": distinct, "x": x, "y": y})
