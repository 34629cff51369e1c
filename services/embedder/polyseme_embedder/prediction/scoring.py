"""The log-probability of spans, token by token, under a causal or a masked model."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from polyseme.analyses import Findings
from polyseme.corpus import Example
from polyseme.requests.prediction import Score
from polyseme.store.predictions import Columns
from polyseme_embedder.prediction.boundaries import Boundaries
from polyseme_embedder.prediction.distributions import Places
from polyseme_embedder.prediction.job import Job
from polyseme_embedder.prediction.targets import CHARACTERS_A_TOKEN, Targets, Text, described
from polyseme_embedder.windows import window_around

if TYPE_CHECKING:
    from torch import Tensor

#: For each target of a text, the place that predicts the token at each position.
Asked = list[dict[int, int]]


def score(request: Score, job: Job) -> Findings:
    targets = Targets(job)

    def tokens_for(example: Example) -> float:
        if job.causal:
            return 0
        passes = max(1, len(example.surface) / CHARACTERS_A_TOKEN)
        return passes * min(len(example.text) / CHARACTERS_A_TOKEN + 2, targets.room)

    compute = partial(_score_shard, request, job, targets)
    tables = job.fill(targets.divide(tokens_for), compute, f"Scoring with {job.model.info.name}")
    return Findings({"scores": tables["scores"].sort_values("example", ignore_index=True)})


def _score_shard(request: Score, job: Job, targets: Targets, shard: list[int]) -> Columns:
    texts, places = list(targets.of(shard)), Places(job)
    boundaries = Boundaries(job.model.tokenizer) if request.corrected and job.causal else None
    rows = []
    for text in texts:
        if job.causal:
            asked = _ask_causal(places, targets, text, beyond=boundaries is not None)
        else:
            word_of = _words(job, text) if request.masking == "word" else lambda position: 0
            asked = list(_ask_masked(places, targets.room, text, job.mask_id, word_of))
        rows += [(text, target, at) for target, at in zip(text.targets, asked, strict=True)]
    picks = [[(at[p], text.encoded.ids[p]) for p in own.positions] for text, own, at in rows]
    picked, masses = _read(places, picks, boundaries)
    sums = [sum(map(picked.__getitem__, own)) if own else math.nan for own in picks]
    columns: dict[str, list[Any]] = {"example": shard, "log_probability": sums}
    if request.corrected:
        columns["corrected"] = [
            plain + boundaries.correction(text, own.positions, at, masses)
            if boundaries
            else math.nan
            for plain, (text, own, at) in zip(sums, rows, strict=True)
        ]
    return {"scores": columns | described(texts)}


def _ask_causal(places: Places, targets: Targets, text: Text, beyond: bool) -> Asked:
    """One pass serves all targets in a window. ``beyond`` adds what follows each token."""
    steps = range(1 + beyond)
    needed = {p + step for target in text.targets for p in target.positions for step in steps}
    found = dict[int, int]()
    for (start, end), own in groupby(sorted(needed), targets.window_before):
        positions = list(own)
        asked = places.ask(text.encoded.ids[start:end], [p - start for p in positions])
        found.update(zip(positions, asked, strict=True))
    return [found] * len(text.targets)


def _ask_masked(
    places: Places, room: int, text: Text, mask: int, word_of: Callable[[int], int]
) -> Iterator[dict[int, int]]:
    """A pass for each token, with it and the rest of its word masked (Kauf and Ivanova)."""
    ids = text.encoded.ids
    for target in text.targets:
        found = {}
        for _, own in groupby(target.positions, word_of):
            word = list(own)
            whole = window_around(word[0], word[-1], len(ids), room, causal=False)
            for done, position in enumerate(word):
                window = whole or window_around(position, position, len(ids), room, causal=False)
                assert window
                seen = ids[window.start : window.end]
                for later in word[done : bisect_right(word, window.end - 1)]:
                    seen[later - window.start] = mask
                (found[position],) = places.ask(seen, [position - window.start])
        yield found


def _words(job: Job, text: Text) -> Callable[[int], int]:
    """From a token's position to its word's number, as the tokenizer divides words."""
    encoding = job.model.tokenizer.backend.encode(text.text, add_special_tokens=False)
    words = groupby(zip(encoding.word_ids, encoding.offsets, strict=True), lambda own: own[0])
    starts = [next(tokens)[1][0] for _, tokens in words]
    return lambda position: bisect_right(starts, text.encoded.tokens[position].start)


def _read(
    places: Places, picks: Sequence[Sequence[tuple[int, int]]], boundaries: Boundaries | None
) -> tuple[dict[tuple[int, int], float], dict[int, Sequence[float]]]:
    """The log-probability of each (place, token), and by place that of each kind of boundary."""
    from polyseme_embedder.transfers import to_device

    tokens: dict[int, list[int]] = {place: [] for place in range(len(places))}
    for place, token in dict.fromkeys(pair for own in picks for pair in own):
        tokens[place].append(token)

    def reduce(numbers: list[int], found: Tensor) -> list[Tensor]:
        pairs = [(row, token) for row, place in enumerate(numbers) for token in tokens[place]]
        rows, ids = to_device(np.array(pairs, np.int64).reshape(-1, 2), found.device).unbind(1)
        return [found[rows, ids], *([boundaries.masses(found)] if boundaries else [])]

    picked, masses = dict[tuple[int, int], float](), dict[int, Sequence[float]]()
    for numbers, (values, *rest) in places.read(reduce):
        pairs = ((place, token) for place in numbers for token in tokens[place])
        picked.update(zip(pairs, values.tolist(), strict=True))
        masses.update(zip(numbers, rest[0].tolist(), strict=True) if rest else ())
    return picked, masses
