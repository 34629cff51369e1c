"""Search until each sentence has a rewording that passes, doing the costly steps last."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from polyseme.corpus import Span
from polyseme.requests.generator import MarkedSentence, Pair
from polyseme_flows.reword.settings import RewordSettings
from polyseme_flows.services import Services
from polyseme_flows.steps import filters
from polyseme_flows.steps.criteria import Criteria
from polyseme_flows.steps.filters import Fault
from polyseme_flows.steps.openings import openings
from polyseme_flows.steps.wording import levenshtein, words

#: Of a candidate that passed the filters, until the judge is asked.
_UNJUDGED = "not needed"
#: A search with no higher penalty garbles less than a forced opening, and so comes before one.
_GENTLE = 1.0
_SETTING_OFF = tuple(".,:;!?…(—–。、，：")


@dataclass
class Candidate:
    sentence: MarkedSentence
    copy_penalty: float
    rank: int
    levenshtein: float
    #: Empty for the one that is kept.
    reason: str
    detail: str
    #: The words that it had to begin with.
    opening: str
    judge_score: float = math.nan


@dataclass
class Attempts:
    """All that was written for one source."""

    source: MarkedSentence
    candidates: list[Candidate] = field(default_factory=list)
    #: Why the generator would not try.
    refusal: str = ""

    def first(self, reason: str) -> Candidate | None:
        return next((each for each in self.candidates if each.reason == reason), None)

    @property
    def kept(self) -> Candidate | None:
        return self.first("")

    @property
    def furthest(self) -> Candidate | None:
        """The one that was kept, or else the judge's favourite, or else the first."""
        judged = [each for each in self.candidates if not math.isnan(each.judge_score)]
        favourite = max(judged, key=lambda each: each.judge_score, default=None)
        return self.kept or favourite or next(iter(self.candidates), None)


def find_rewordings(
    sources: Mapping[int, MarkedSentence],
    criteria: Criteria,
    settings: RewordSettings,
    services: Services,
) -> dict[int, Attempts]:
    attempts = {number: Attempts(source) for number, source in sources.items()}
    for penalty, nth in _searches(settings):
        wanting = [
            (own, opening)
            for own in attempts.values()
            if not own.kept and not own.refusal
            for opening in _opening(own.source, criteria.language, nth)
        ]
        if wanting:
            _write(wanting, penalty, criteria, settings, services)
            _judge([own for own, _ in wanting], criteria, services)
    return attempts


def _searches(settings: RewordSettings) -> list[tuple[float, int]]:
    """Each one's copy penalty, and which other opening it takes: from 1, or 0 for none."""
    first, *others = [(penalty, 0) for penalty in settings.copy_penalties]
    opened = [(0.0, nth + 1) for nth in range(settings.openings)]
    gentle = [search for search in others if search[0] <= _GENTLE]
    return [first, *gentle, *opened, *(search for search in others if search not in gentle)]


def _opening(source: MarkedSentence, language: str, nth: int) -> list[str]:
    """Empty if the sentence has fewer."""
    return openings(source.text, language, nth)[nth - 1 :] if nth else [""]


def _write(
    asked: list[tuple[Attempts, str]],
    penalty: float,
    criteria: Criteria,
    settings: RewordSettings,
    services: Services,
) -> None:
    wanting, begun = zip(*asked, strict=True)
    sentences, language = tuple(own.source for own in wanting), criteria.language
    request = settings.request(sentences, penalty, begun if any(begun) else (), language)
    tables = services.generator.reword(request, services.on_progress).tables
    for row in tables["skipped"].to_dict("records"):
        wanting[row["sentence"]].refusal = row["reason"]
    spans: dict[int, list[Span]] = {}
    for row in tables["spans"].to_dict("records"):
        spans.setdefault(row["candidate"], []).append(Span(row["start"], row["end"]))
    for number, row in enumerate(tables["candidates"].to_dict("records")):
        own, sentence = wanting[row["sentence"]], MarkedSentence(row["text"], tuple(spans[number]))
        if all(earlier.sentence != sentence for earlier in own.candidates):
            distance = levenshtein(own.source.text, sentence.text)
            fault = _fault(own.source, sentence, criteria)
            if distance < settings.min_distance:
                fault = Fault("too close")
            reason, _, detail = fault or Fault(_UNJUDGED)
            opening = begun[row["sentence"]]
            own.candidates.append(
                Candidate(sentence, penalty, row["rank"], distance, reason, detail, opening)
            )


def _fault(source: MarkedSentence, candidate: MarkedSentence, criteria: Criteria) -> Fault | None:
    """Nobody reviews these, so a filter's doubt rejects too."""
    if fault := next(filters.in_wording(source.text, candidate.text, criteria.language), None):
        return fault
    if _dangles(candidate) and not _dangles(source):
        return Fault("target tacked on")
    return next(iter(criteria.in_facts(source.text, candidate.text)), None)


def _dangles(sentence: MarkedSentence) -> bool:
    """Whether the target's last phrase ends the sentence, with punctuation setting it off."""
    start, end = sentence.spans[-1]
    before = sentence.text[:start].rstrip(" \"'“‘")
    return before.endswith(_SETTING_OFF) and not words(sentence.text[end:])


def _judge(wanting: list[Attempts], criteria: Criteria, services: Services) -> None:
    """Each source's likeliest candidate first, and its next only if that one fails."""
    while asked := [(o, c) for o in wanting if not o.kept and (c := o.first(_UNJUDGED))]:
        pairs = tuple(Pair(own.source.text, each.sentence.text) for own, each in asked)
        passed = []
        scored = zip(asked, pairs, criteria.scores(services, pairs), strict=True)
        for (_, candidate), pair, score in scored:
            candidate.judge_score = score
            candidate.reason = "too long for the judge" if math.isnan(score) else "meaning"
            if score > criteria.threshold:
                passed.append((candidate, pair))
        second = criteria.by_second_judge(services, [pair for _, pair in passed])
        for (candidate, _), fault in zip(passed, second, strict=True):
            candidate.reason, _, candidate.detail = fault or Fault("")
