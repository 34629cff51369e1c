"""Further candidates of another structure. A search's own beams mostly differ in a word or two."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from polyseme.requests.generator import Decoding, ParaphraseRequest
from polyseme_flows.paraphrase.sources import Sentence
from polyseme_flows.services import Services
from polyseme_flows.steps.openings import openings


def with_other_openings(
    found: pd.DataFrame,
    request: ParaphraseRequest,
    sentences: Sequence[Sentence],
    most: int,
    services: Services,
) -> pd.DataFrame:
    """A greedy answer from each opening, ranked after the beams that ``request`` found."""
    found = found.assign(opening="")
    asked = [
        (number, opening)
        for number, sentence in enumerate(sentences)
        for opening in openings(sentence.source, sentence.language, most)
    ]
    if not asked:
        return found
    further = replace(
        request,
        sentences=tuple(request.sentences[number] for number, _ in asked),
        openings=tuple(opening for _, opening in asked),
        decodings=(Decoding(max_new_tokens=request.decodings[0].max_new_tokens),),
    )
    more = services.generator.paraphrase(further, services.on_progress).tables["candidates"]
    more = more.assign(
        sentence=[asked[at][0] for at in more["sentence"]],
        opening=[asked[at][1] for at in more["sentence"]],
    ).astype(found.dtypes)
    every = pd.concat([found, more]).sort_values("sentence", kind="stable", ignore_index=True)
    return every.assign(rank=every.groupby("sentence").cumcount() + 1)
