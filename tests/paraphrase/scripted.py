"""A generator that writes and judges as a test tells it to."""

import math
from itertools import product

import pandas as pd

from polyseme.analyses import Findings
from polyseme.requests.generator import DECODINGS, SECOND_DEFAULT_JUDGE, GeneratorModel
from polyseme_flows.paraphrase import STUDY, ParaphraseSettings
from polyseme_flows.services import Services
from polyseme_flows.steps.judge_cases import CASES

_CHECK = {
    (source, other): score
    for cases in CASES.values()
    for source, *others in cases
    for other, score in zip(others, (3.0, -3.0), strict=True)
}


class Scripted:
    """`write(sentence, prompt, decoding's name)` gives texts, best first; None breaks the format.

    A text's score is 9 and its toxicity 0, unless they are given. `opened` has the text that
    follows from an opening, and `second` the scores of the judge named so.
    """

    def __init__(self, write=None, scores=None, toxicities=None, check=_CHECK, **further):
        self._opened, self._second = further.get("opened", {}), further.get("second", {})
        self.asked, self.judges = [], set()
        self._write, self._check = write, check
        self._scores, self._toxicities = scores or {}, toxicities or {}

    def describe(self, model):
        return GeneratorModel(model, "", "0" * 64, "causal", True, 0)

    def paraphrase(self, request, on_progress=None):
        self.asked.append(request)
        names = {decoding.num_beams: name for name, decoding in DECODINGS.items()}

        def texts(number, *given):
            if not request.openings:
                return self._write(*given)
            return filter(None, [self._opened.get(request.openings[number])])

        grid = product(*map(enumerate, (request.sentences, request.prompts, request.decodings)))
        rows = [
            (s, p, d, rank, text or "No.", -float(rank), text or "", text is not None, True)
            for (s, sentence), (p, prompt), (d, decoding) in grid
            for rank, text in enumerate(texts(s, sentence, prompt, names[decoding.num_beams]), 1)
            if rank <= (request.best or rank)
        ]
        columns = ["sentence", "prompt", "decoding", "rank", "output", "score", "text"]
        candidates = pd.DataFrame(rows, columns=[*columns, "formatted", "finished"])
        skipped = pd.DataFrame(columns=["sentence", "reason"])
        return Findings({"candidates": candidates, "skipped": skipped})

    def judge(self, request, on_progress=None):
        self.judges.add(request.model)
        own = self._second if request.model in ("second", SECOND_DEFAULT_JUDGE) else self._scores
        scores = [self._check.get(p, own.get(p.second, 9.0)) for p in request.pairs]
        reasons = ["it is too long" if math.isnan(score) else "" for score in scores]
        return Findings({"scores": pd.DataFrame({"score": scores, "reason": reasons})})

    def toxicity(self, request, on_progress=None):
        values = [self._toxicities.get(text, 0.0) for text in request.texts]
        return Findings({"toxicity": pd.DataFrame({"toxicity": values})})

    @property
    def services(self):
        return Services(None, None, generator=self)

    def run(self, *corpora, **settings):
        sources = [pd.DataFrame({"text": c}) if isinstance(c, list) else str(c) for c in corpora]
        return STUDY.run_on(ParaphraseSettings(tuple(sources), **settings), self.services)
