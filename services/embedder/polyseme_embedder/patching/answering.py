"""Answer the requests of ``polyseme.requests.patching``, a shard of pairs at a time."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from polyseme.analyses import Findings
from polyseme.corpus import Example, digest, place, targets_digest
from polyseme.errors import InputError, ModelError
from polyseme.readers.rows import RowError
from polyseme.requests.patching import ANSWER, SITES, PatchPairs, PlacePairs, SiteMeans
from polyseme.store.predictions import Columns
from polyseme_embedder.importing import import_transformers
from polyseme_embedder.patching.trials import Layout, Placer
from polyseme_embedder.prediction.job import Job

if TYPE_CHECKING:
    from polyseme_embedder.patching.changes import Changes

#: Stored results are found by it, so it goes up with any change to a figure.
_METHOD = 1
#: Of a shard's bases and sources: some forty short pairs, whose patches fill a batch at each layer.
SHARD_CHARACTERS = 2400


def place_pairs(request: PlacePairs, job: Job) -> Findings:
    placer, rows = _placer(job), []
    for triple in _triples(job):
        try:
            _, base, source, flags = placer.place(triple)
            reason = ""
        except RowError as error:
            base, source, flags, reason = [], [], set(), str(error)
        rows.append(
            (*map(" ".join, (base, source, sorted(flags))), len(base) == len(source), reason)
        )
    columns = ["base_tokens", "source_tokens", "flags", "equal", "reason"]
    return Findings({"placed": pd.DataFrame(rows, columns=columns)})


def site_means(request: SiteMeans, job: Job) -> Findings:
    (layer,), triples = job.model.info.resolve_layers([request.layer]), _triples(job)

    def compute(pairs: range) -> Columns:
        import_transformers()
        from polyseme_embedder.patching.passes import SumSites

        trials = [_laid_out(job, triples[pair]).trials[0] for pair in pairs]
        sums = job.run(lambda _: SumSites(trials, layer, job.model)).sums
        return {"sums": dict(zip(SITES, sums.tolist(), strict=True))}

    sums = _fill(job, triples, compute, "Averaging")["sums"]
    return Findings(
        {"means": sums.groupby(sums.index % job.model.info.width).sum() / (2 * len(triples))}
    )


def patch_pairs(request: PatchPairs, job: Job) -> Findings:
    info, subspace, triples = job.model.info, request.subspace, _triples(job)
    layers = info.resolve_layers(request.layers)
    if subspace and not len(subspace.basis) < len(subspace.basis[0]) == info.width:
        raise InputError(f"the subspace is none of {info.name}, whose width is {info.width}")

    @cache
    def changes() -> "Changes":
        from polyseme_embedder.patching.changes import WHOLE_STATES, within

        return within(subspace, request.seed) if subspace else WHOLE_STATES

    def compute(pairs: range) -> Columns:
        import_transformers()
        from polyseme_embedder.patching.passes import ReplaceStates

        # What is random in a pair does not depend on the pairs around it.
        laid_out = [
            (_laid_out(job, own).trials, (request.seed, int(targets_digest(own[:2])[:8], 16)))
            for own in (triples[pair] for pair in pairs)
        ]
        kind = job.run(lambda head: ReplaceStates(laid_out, layers, changes(), job.model, head))
        if not (np.isfinite(kind.plain).all() and np.isfinite(kind.effects).all()):
            raise ModelError(f"{info.name} gave numbers that are not finite in {request.precision}")
        cells = list(product(pairs, SITES, layers))
        patches = dict(
            zip(("pair", "site", "layer"), map(list, zip(*cells, strict=True)), strict=True)
        )
        patches |= zip(
            changes().names, kind.effects.reshape(len(cells), -1).T.tolist(), strict=True
        )
        base, source = kind.plain.T.tolist()
        return {"pairs": {"pair": list(pairs), "base": base, "source": source}, "patches": patches}

    return Findings(_fill(job, triples, compute, "Patching"))


def _placer(job: Job) -> Placer:
    mask = None if job.causal else job.mask_id
    return Placer(job.model.tokenizer, job.frame, job.settings.window, mask)


def _triples(job: Job) -> list[Sequence[Example]]:
    examples = job.examples
    if (
        not examples
        or len(examples) % 3
        or not all(e.labels.get(ANSWER, "").strip() for e in examples)
    ):
        raise InputError(
            "patching takes a base, a source and an unrelated text for each pair, all with the "
            f"label {ANSWER!r}"
        )
    return [examples[first : first + 3] for first in range(0, len(examples), 3)]


def _laid_out(job: Job, triple: Sequence[Example]) -> Layout:
    try:
        return _placer(job).place(triple)
    except RowError as error:
        raise InputError(f"{place(triple[0].row, triple[0].line)}: {error}") from error


def _fill(
    job: Job, triples: Sequence[Sequence[Example]], compute: Callable[[range], Columns], stage: str
) -> dict[str, pd.DataFrame]:
    deciding = [_METHOD, digest(example.labels[ANSWER] for example in job.examples)]
    stage = f"{stage} with {job.model.info.name}"
    return job.fill(list(_shards(triples)), lambda own: compute(range(*own)), stage, deciding)


def _shards(triples: Sequence[Sequence[Example]]) -> Iterator[tuple[int, int]]:
    first, size = 0, 0
    for end, (base, source, _) in enumerate(triples, 1):
        size += len(base.text) + len(source.text)
        if size >= SHARD_CHARACTERS or end == len(triples):
            yield first, end
            first, size = end, 0
