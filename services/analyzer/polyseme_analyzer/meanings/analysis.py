"""Score every word at every layer, holding one layer at a time."""

from collections.abc import Callable, Sequence
from itertools import count

import numpy as np
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from polyseme.activations import Vectors
from polyseme.analyses import Context, Findings
from polyseme.errors import InputError
from polyseme.progress import OnProgress, Progress
from polyseme_analyzer.meanings import tables
from polyseme_analyzer.meanings.notes import notes
from polyseme_analyzer.meanings.requests import MeaningsOptions, MeaningsRequest
from polyseme_analyzer.meanings.scoring import Scoring
from polyseme_analyzer.meanings.shuffles import default_shuffles
from polyseme_analyzer.meanings.uses import Word, gather
from polyseme_analyzer.resampling import Floats


def measure(request: MeaningsRequest, context: Context, on_progress: OnProgress) -> Findings:
    sets = [context.open(selection) for selection in (request.selection, request.test) if selection]
    if len({own.stored.info.model.weights_digest for own in sets}) > 1:
        raise InputError("the test set must come from the same model as the other")
    options = request.options
    for label in filter(None, (options.word, options.sense, options.group)):
        sets[0].labels(label)
    train, test = sets[0].examples, sets[1].examples if request.test else []
    kept = np.concatenate([own.stored.kept + n * len(train) for n, own in enumerate(sets)])
    missing = set(range(len(train) + len(test))) - set(kept.tolist())
    words = gather(train, test, options, missing)

    def read(layer: int) -> Callable[[Word], Vectors]:
        parts = [own.layer(layer) for own in sets]
        vectors = np.concatenate(parts) if request.test else parts[0]
        return lambda word: vectors[np.searchsorted(kept, word.examples)]

    return score(words, read, sorted(set(request.selection.layers)), options, on_progress)


def score(
    words: Sequence[Word],
    read: Callable[[int], Callable[[Word], Vectors]],
    layers: Sequence[int],
    options: MeaningsOptions,
    on_progress: OnProgress,
) -> Findings:
    """``read`` opens a layer, from which each word then takes its (uses, width) vectors."""
    scorings = [Scoring(word, options.seed) for word in words if not word.obstacle]
    total = len(layers) + len(scorings)
    steps = (Progress("Telling senses apart", done, total, "steps") for done in count())
    on_progress(next(steps))
    for layer in layers:
        of_word = read(layer)
        for scoring in scorings:
            scoring.add(of_word(scoring.word).astype(np.float64))
        on_progress(next(steps))

    shuffles, found = options.shuffles or default_shuffles(len(scorings)), []
    for scoring in scorings:
        found.append(scoring.p_values(shuffles))
        on_progress(next(steps))

    best = {scoring.word.name: layers[scoring.best] for scoring in scorings}
    usual = int(np.bincount(list(best.values())).argmax())
    layer_of = {word.name: best.get(word.name, usual) for word in words}
    places: dict[str, tuple[int, Floats]] = {}
    for layer in set(best.values()):
        of_word = read(layer)
        drawn = (word for word in words if layer_of[word.name] == layer)
        places |= {word.name: (layer, _plane(of_word(word))) for word in drawn}

    meanings = tables.meanings_table(scorings, layers, np.array(found))
    by_word = tables.words_table(words, scorings, layer_of, np.array(found))
    uses = tables.uses_table(words, {own.word.name: own for own in scorings}, layers, places)
    every = {
        "meanings": meanings,
        "layers": tables.layers_table(meanings),
        "words": by_word,
        "summary": tables.summary_table(by_word),
        "senses": tables.senses_table(uses),
        "uses": uses,
    }
    return Findings(every, notes(words, scorings, shuffles))


def _plane(vectors: Vectors) -> Floats:
    """The first two principal components of the unit vectors. No sense has a say in them."""
    unit = normalize(vectors.astype(np.float64))
    left, spread, _ = randomized_svd(unit - unit.mean(axis=0), 2, random_state=0)
    return np.pad(left * spread, [(0, 0), (0, 2 - len(spread))])
