"""The whole words that a model would put in a target's place."""

from __future__ import annotations

import math
from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.analyses import Findings
from polyseme.corpus import Example
from polyseme.requests.prediction import TopWords
from polyseme.store.predictions import Columns
from polyseme_embedder.prediction.boundaries import ENDING, Boundaries
from polyseme_embedder.prediction.distributions import Places
from polyseme_embedder.prediction.job import Job
from polyseme_embedder.prediction.targets import (
    CHARACTERS_A_TOKEN,
    Target,
    Targets,
    Text,
    described,
)
from polyseme_embedder.prediction.vocabulary import read_vocabulary
from polyseme_embedder.tokenizing import SpanTokenizer
from polyseme_embedder.windows import window_around

if TYPE_CHECKING:
    from torch import Tensor

#: A causal model's candidate is a word if it would end there with this probability.
LEAST_END = 0.5
_TYPES = {"example": int, "rank": int, "word": str, "probability": float}


class _Gap(NamedTuple):
    example: int
    ids: list[int]
    position: int
    #: Whether a word there is a token that begins with a space.
    spaced: bool
    #: Whether a space, a mark or the text's end follows. In Chinese, mostly none does.
    closed: bool


class _Ranked(NamedTuple):
    #: The id of each word's likeliest variant, and the probability of all its variants.
    words: list[tuple[int, float]]
    mass: float


def top_words(request: TopWords, job: Job) -> Findings:
    targets = Targets(job)
    # Some of a causal model's candidates turn out to be the beginnings of longer words.
    count = 2 * request.top + 10 if job.causal else request.top

    def tokens_for(example: Example) -> float:
        return count if job.causal else min(len(example.text) / CHARACTERS_A_TOKEN, targets.room)

    compute = partial(_rank_shard, job, targets, count, request.top)
    stage = f"Finding words with {job.model.info.name}"
    tables = job.fill(targets.divide(tokens_for), compute, stage)
    words = tables["words"].astype(_TYPES).sort_values(["example", "rank"], ignore_index=True)
    rows = tables["targets"].sort_values("example", ignore_index=True)
    return Findings({"words": words, "targets": rows})


def _rank_shard(job: Job, targets: Targets, count: int, top: int, shard: list[int]) -> Columns:
    texts = [
        text._replace(targets=[_replaceable(job, text, own) for own in text.targets])
        for text in targets.of(shard)
    ]
    gaps = [
        _gap(job, targets, text, own) for text in texts for own in text.targets if own.positions
    ]
    ranked = dict[int, _Ranked]()
    for spaced in (True, False):
        ranked |= _rank(job, [gap for gap in gaps if gap.spaced == spaced], spaced, count)
    if job.causal:
        whole = _complete(job, [gap for gap in gaps if gap.closed], ranked)
        ranked |= {example: own for example, own in whole.items() if own.words}
        flagged = {example: ("unfinished",) for example, own in whole.items() if not own.words}
        for text in texts:
            text.targets[:] = [
                own._replace(flags=own.flags + flagged.get(own.example, ())) for own in text.targets
            ]
    spelt = read_vocabulary(job.model.tokenizer).words
    rows = [
        (example, rank, spelt[id_], probability)
        for example, own in ranked.items()
        for rank, (id_, probability) in enumerate(own.words[:top], 1)
    ]
    masses = [ranked[example].mass if example in ranked else math.nan for example in shard]
    return {
        "words": {name: [row[n] for row in rows] for n, name in enumerate(_TYPES)},
        "targets": {"example": shard, "word_mass": masses, **described(texts)},
    }


def _replaceable(job: Job, text: Text, target: Target) -> Target:
    if not target.positions:
        return target
    if target.positions[-1] - target.positions[0] >= len(target.positions):
        return target.without("the target is in several places, so no one word can replace it")
    start = job.examples[target.example].extent.start
    # Only a script with cases is sure to put spaces between its words.
    if (before := text.text[start - 1 : start]).islower() or before.isupper():
        return target.without("the target is joined to the letters before it")
    return target


def _gap(job: Job, targets: Targets, text: Text, target: Target) -> _Gap:
    ids, first, last = text.encoded.ids, target.positions[0], target.positions[-1]
    start = job.examples[target.example].extent.start
    vocabulary = read_vocabulary(job.model.tokenizer)
    before, opening = text.text[start - 1 : start], ids[first]
    if vocabulary.ending[opening] and not vocabulary.spaced[opening]:
        # An unknown token or a mark does not show how a word would be spelt there.
        known = (job.model.tokenizer.encode(own + "a").ids[-1] for own in (before, ""))
        opening = next((id_ for id_ in known if not vocabulary.special[id_]), opening)
    spaced = bool(vocabulary.spaced[opening]) or before == " "
    closed = bool(vocabulary.ending[ids[last + 1 : last + 2]].all())
    if job.causal:
        # With room for the candidate.
        begin = targets.window_before(first + 1).start
        return _Gap(target.example, ids[begin:first], first - begin, spaced, closed)
    window = window_around(first, first, len(ids) - last + first, targets.room, causal=False)
    assert window
    seen = [*ids[window.start : first], job.mask_id, *ids[last + 1 : window.end + last - first]]
    return _Gap(target.example, seen, first - window.start, spaced, closed)


def _rank(job: Job, gaps: list[_Gap], spaced: bool, count: int) -> dict[int, _Ranked]:
    from polyseme_embedder.transfers import to_device

    def reduce(_: list[int], found: Tensor) -> list[Tensor]:
        ids, words = to_device(_variants(job.model.tokenizer, spaced, found.shape[1]), found.device)
        each = found[:, ids].exp()
        sums = each.new_zeros(len(each), len(ids)).index_add_(1, words, each)
        best, which = sums.topk(min(count, len(ids)))
        likeliest = [ids[(each * (words == own[:, None])).argmax(1)] for own in which.unbind(1)]
        return [best, each.sum(1), *likeliest]

    places, found = Places(job), {}
    asked = [places.ask(gap.ids, [gap.position])[0] for gap in gaps]
    for numbers, (best, masses, *ids) in places.read(reduce):
        for row, place in enumerate(numbers):
            words = [(int(own[row]), float(p)) for own, p in zip(ids, best[row], strict=True) if p]
            found[place] = _Ranked(words, float(masses[row]))
    return {gap.example: found[place] for gap, place in zip(gaps, asked, strict=True)}


def _complete(job: Job, gaps: list[_Gap], ranked: dict[int, _Ranked]) -> dict[int, _Ranked]:
    """Without the candidates that the model would more likely go on spelling than end."""
    places, boundaries = Places(job), Boundaries(job.model.tokenizer)
    asked = {
        (gap.example, id_): places.ask([*gap.ids, id_], [gap.position + 1])[0]
        for gap in gaps
        for id_, _ in ranked[gap.example].words
    }
    ends = {
        place: mass[ENDING] >= math.log(LEAST_END)
        for numbers, (masses,) in places.read(lambda _, found: [boundaries.masses(found)])
        for place, mass in zip(numbers, masses, strict=True)
    }
    return {
        example: own._replace(words=[word for word in own.words if ends[asked[example, word[0]]]])
        for example, own in ((gap.example, ranked[gap.example]) for gap in gaps)
    }


@lru_cache(maxsize=4)
def _variants(tokenizer: SpanTokenizer, spaced: bool, size: int) -> NDArray[np.int64]:
    """The ids of the tokens that are words, and for each a number that its case variants share."""
    vocabulary, numbers = read_vocabulary(tokenizer), dict[str, int]()
    pairs = [
        (id_, numbers.setdefault(word.lower(), len(numbers)))
        for id_, word in enumerate(vocabulary.words[:size])
        if word and vocabulary.spaced[id_] == spaced
    ]
    return np.array(pairs, np.int64).reshape(-1, 2).T.copy()
