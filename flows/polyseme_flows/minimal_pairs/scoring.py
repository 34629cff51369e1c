"""A model's log-probabilities of both sentences of each pair, and of the words that differ."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from polyseme.corpus import Example, Skipped, Span
from polyseme.readers.pairs import LabelledPair
from polyseme.requests.prediction import Score
from polyseme_flows.minimal_pairs import words_alone
from polyseme_flows.minimal_pairs.settings import MinimalPairsSettings
from polyseme_flows.services import Services

_FLAGS = {
    "unknown": "an unknown token, whose probability says nothing of the word",
    "windowed": "a sentence too long for the model, of which it saw a window at a time",
}


class Scored(NamedTuple):
    #: A row for each pair, skipped ones too.
    figures: pd.DataFrame
    skipped: list[Skipped]
    warnings: list[str]


class Scorer:
    """Each distinct text is scored once, and all of them in one request."""

    def __init__(
        self, pairs: Sequence[LabelledPair], settings: MinimalPairsSettings, services: Services
    ) -> None:
        self._pairs, self._settings, self._services = pairs, settings, services
        self._differing = [words_alone.differing(pair.first, pair.second) for pair in pairs]
        sentences = [text for pair in pairs for text in (pair.first, pair.second)]
        words = [word for both in self._differing for side in both for word in side]
        self._texts = list(dict.fromkeys(sentences + words))
        whole = [Example(text, (Span(0, len(text)),), row=n) for n, text in enumerate(self._texts)]
        self._corpus = services.embedder.upload(whole)

    def __call__(self, model: str) -> Scored:
        request = Score(
            model=model,
            corpus=self._corpus,
            precision=self._settings.precision,
            masking="word",
        )
        found = self._services.embedder.predict(request, self._services.on_progress)
        scores = found.tables["scores"].set_axis(self._texts)
        good = scores.loc[[pair.first for pair in self._pairs]].reset_index(drop=True)
        bad = scores.loc[[pair.second for pair in self._pairs]].reset_index(drop=True)
        log_p = dict(zip(self._texts, scores["log_probability"], strict=True))
        figures = {
            "log_p_good": good["log_probability"],
            "log_p_bad": bad["log_probability"],
            "tokens_good": good["n_tokens"],
            "tokens_bad": bad["n_tokens"],
            "margin_words_alone": [words_alone.margin(own, log_p) for own in self._differing],
        }
        skipped = [
            Skipped(pair.row, pair.line, f"{first or second} ({model})", pair.first)
            for pair, first, second in zip(self._pairs, good["reason"], bad["reason"], strict=True)
            if first or second
        ]
        flags = good["flags"] + " " + bad["flags"]
        warnings = [
            f"with {model}, {count:,} of {len(flags):,} pairs have {meaning}"
            for flag, meaning in _FLAGS.items()
            if (count := flags.str.contains(flag).sum())
        ]
        return Scored(pd.DataFrame(figures), skipped, [*found.warnings, *warnings])
