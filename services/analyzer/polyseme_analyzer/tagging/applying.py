"""A saved tagger's answers. This needs neither a store nor torch."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from polyseme.activations import Vectors
from polyseme_analyzer.tagging.choices import Choices
from polyseme_analyzer.tagging.saved import SavedTagger

# The logit of a part of speech that training never saw.
_NEVER = -30.0


def apply_tagger(
    tagger: SavedTagger, vectors: Vectors, entries: Sequence[Sequence[str]]
) -> pd.DataFrame:
    """For each target, the likeliest sense of any of its entries, which differ in part of speech.

    The ``confidence`` is that of the part of speech times that of the sense within it.
    """
    lexicon, tensors = tagger.lexicon, tagger.tensors
    projected = (vectors - tensors["mean"]) @ tensors["projection"]
    projected /= np.linalg.norm(projected, axis=1, keepdims=True).clip(1e-12)

    flat = [entry for own in entries for entry in own]
    readings = _in_turn(np.array([len(own) for own in entries]))
    logits = projected @ tensors["pos_weights"].T + tensors["pos_biases"]
    parts = pd.Index(tagger.info.parts_of_speech).get_indexer(pd.Index([e[-1] for e in flat]))
    of_readings = readings.log_softmax(np.where(parts < 0, _NEVER, logits[readings.target, parts]))

    runs = [lexicon.entries[entry] for entry in flat]
    counts = np.array([len(run) for run in runs])
    senses = Choices.of_runs(np.array([run.start for run in runs]), counts)
    # An only sense has no weights. Any will do, since its softmax is 1.
    weighed = senses._replace(
        target=readings.target[senses.target], sense=senses.sense * (counts > 1)[senses.target]
    )
    scores = weighed.dots(projected, tensors["sense_weights"])
    scores += tensors["sense_biases"][weighed.sense]
    joint = senses.log_softmax(scores) + of_readings[senses.target]

    candidates = np.bincount(weighed.target)
    best = _in_turn(candidates).best(joint)
    keys = senses.sense[best]
    synsets = [lexicon.synset_of[key] for key in keys]
    return pd.DataFrame(
        {
            "sense_key": [lexicon.keys[key] for key in keys],
            "synset": [lexicon.synsets[synset] for synset in synsets],
            "supersense": [lexicon.supersenses[synset] for synset in synsets],
            "confidence": np.exp(joint[best]),
            "gloss": [lexicon.definitions[synset] for synset in synsets],
            "candidates": candidates,
        }
    )


def _in_turn(counts: np.ndarray) -> Choices:
    return Choices.of_runs(np.cumsum(counts) - counts, counts)
