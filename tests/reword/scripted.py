"""A generator that rewords and judges as a test tells it to."""

import pandas as pd

from polyseme.analyses import Findings
from polyseme.readers.marks import remove_marks
from polyseme.requests.generator import MarkedSentence
from tests.paraphrase.scripted import Scripted


def marked(text):
    return MarkedSentence(*remove_marks(text))


class Rewording(Scripted):
    """`write(sentence, copy penalty)` gives texts with [[marks]], best first, or why it cannot."""

    def __init__(self, write, **judging):
        super().__init__(write, **judging)
        self.searched, self.judged = [], []

    def reword(self, request, on_progress=None):
        self.asked.append(request)
        candidates, spans, skipped = [], [], []
        for number, sentence in enumerate(request.sentences):
            self.searched.append((sentence.text, request.copy_penalty))
            written = self._write(sentence.text, request.copy_penalty)
            if request.openings:
                written = list(filter(None, [self._opened.get(request.openings[number])]))
            if isinstance(written, str):
                skipped.append((number, written))
                continue
            for rank, (text, places) in enumerate(map(marked, written), 1):
                spans += [(len(candidates), *place) for place in places]
                candidates.append((number, rank, text))
        return Findings(
            {
                "candidates": pd.DataFrame(candidates, columns=["sentence", "rank", "text"]),
                "spans": pd.DataFrame(spans, columns=["candidate", "start", "end"]),
                "skipped": pd.DataFrame(skipped, columns=["sentence", "reason"]),
            }
        )

    def judge(self, request, on_progress=None):
        self.judged += [pair for pair in request.pairs if pair not in self._check]
        return super().judge(request)
