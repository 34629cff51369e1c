"""Score every layer, the baselines and each model's combination, and put them in tables."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from polyseme.analyses import Findings
from polyseme.progress import OnProgress, Progress
from polyseme.store import Store
from polyseme_analyzer.intervals import effective_count
from polyseme_analyzer.relatedness.differences import Key, differences
from polyseme_analyzer.relatedness.pairs import Pairs, read_pairs
from polyseme_analyzer.relatedness.requests import RelatednessRequest
from polyseme_analyzer.relatedness.scoring import Score, Scorer
from polyseme_analyzer.resampling import Floats

_FEW_WORDS = 8


def measure(store: Store, request: RelatednessRequest, on_progress: OnProgress) -> Findings:
    total, done = 2 * sum(len(set(own.layers)) for own in request.pairs), count()

    def advance() -> None:
        on_progress(Progress("Relating", next(done), total, "steps"))

    advance()
    return relate(read_pairs(store, request, advance), request.seed, advance)


def relate(files: Sequence[Pairs], seed: int, advance: Callable[[], None]) -> Findings:
    """``files`` has the pairs, and then the test pairs, if there are any."""
    scorer = Scorer(files, seed)
    scores = dict(_scores(scorer, files, advance))
    models = scorer.scored.models
    best = [_best_layer(scores, model, own.layers) for model, own in enumerate(models)]
    sizes = {"n": len(scorer.scored.groups), "words": len(np.unique(scorer.scored.groups))}

    def row(key: Key) -> dict[str, float]:
        value, low, high = scorer.spearman(scores[key])
        return {"spearman": value, "low": low, "high": high, **scorer.columns(scores[key])}

    def standardised(key: Key) -> dict[str, float]:
        score = scores[key._replace(similarity="standardised")]
        found = scorer.spearman(score).columns("spearman_standardised")
        return found | scorer.columns(score, "_standardised")

    tables = {
        "relatedness": pd.DataFrame(
            {"model": key.model, "layer": key.layer, **row(key), **standardised(key), **sizes}
            | {"chosen": key.layer == best[key.model]}
            for key in scores
            if key.similarity == "plain" and key.model is not None
        ),
        "differences": differences(scorer, scores, best),
        "cosines": pd.concat(_cosines(scorer.scored), ignore_index=True),
        "pairs": pd.concat(_pairs(scorer, scores, best), ignore_index=True),
    }
    others: dict[str, list[dict[str, object]]] = {
        "combined": [
            {"model": key.model, **row(key), **sizes}
            for key in scores
            if key.similarity == "combined"
        ],
        "baselines": [
            {"baseline": name, **row(Key(None, name)), **sizes} for name in files[0].baselines
        ],
    }
    tables |= {name: pd.DataFrame(rows) for name, rows in others.items() if rows}
    return Findings(tables, _warnings(scorer.scored))


def _scores(
    scorer: Scorer, files: Sequence[Pairs], advance: Callable[[], None]
) -> Iterator[tuple[Key, Score]]:
    for name in files[0].baselines:
        yield Key(None, name), scorer.score([file.baselines[name] for file in files])
    for model, own in enumerate(zip(*(file.models for file in files), strict=True)):
        for at, layer in enumerate(own[0].layers):
            yield Key(model, "plain", layer), scorer.score([c.plain[at] for c in own])
            yield Key(model, "standardised", layer), scorer.score([c.standardised[at] for c in own])
            advance()
        if scorer.combines:
            yield Key(model, "combined"), scorer.combine([c.standardised for c in own])


def _best_layer(scores: Mapping[Key, Score], model: int, layers: Sequence[int]) -> int:
    """Layer 0 is a control, and is chosen only if there is no other."""
    candidates = [layer for layer in layers if layer] or [0]
    fitted = [scores[Key(model, "plain", layer)].fitted for layer in candidates]
    return candidates[int(np.nan_to_num(fitted, nan=-np.inf).argmax())]


def _cosines(pairs: Pairs) -> Iterator[pd.DataFrame]:
    for model, own in enumerate(pairs.models):
        yield pd.DataFrame(
            {
                "model": model,
                "pair": np.repeat(pairs.numbers, len(own.layers)),
                "layer": np.tile(own.layers, len(pairs.numbers)),
                "cosine": own.plain.T.ravel(),
                "standardised": own.standardised.T.ravel(),
            }
        )


def _pairs(
    scorer: Scorer, scores: Mapping[Key, Score], best: Sequence[int]
) -> Iterator[pd.DataFrame]:
    """At the chosen layer."""
    pairs = scorer.scored
    for model, layer in enumerate(best):
        plain, combined = scores[Key(model, "plain", layer)], scores.get(Key(model, "combined"))
        columns = {
            "model": model,
            "pair": pairs.numbers,
            "rating": pairs.ratings,
            "layer": layer,
            "cosine": plain.values,
            "standardised": scores[Key(model, "standardised", layer)].values,
            "disagreement": _percentiles(plain.values) - _percentiles(pairs.ratings),
            "same": plain.same,
            "combined": combined and combined.values,
            "same_combined": combined and combined.same,
        }
        yield pd.DataFrame({name: own for name, own in columns.items() if own is not None})


def _percentiles(values: Floats) -> Floats:
    return np.asarray(rankdata(values) / len(values))


def _warnings(pairs: Pairs) -> list[str]:
    sizes = np.bincount(pairs.groups)
    if effective_count(sizes) >= _FEW_WORDS:
        return []
    return [
        f"intervals resample words, and are wide or missing with so few ({len(sizes)}, of which "
        f"one has {sizes.max()} of the {sizes.sum()} pairs). Words that share a pair count as one"
    ]
