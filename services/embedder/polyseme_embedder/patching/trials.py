"""From a pair's texts, spans and answers to the model's inputs, and the positions in them."""

from collections.abc import Sequence
from typing import NamedTuple

from polyseme.corpus import Example, Span
from polyseme.readers.rows import RowError, quoted
from polyseme.requests.patching import ANSWER, BLANK
from polyseme_embedder.tokenizing import Frame, SpanTokenizer
from polyseme_embedder.windows import window_around

_ROLES = ("base", "source", "unrelated")


class Run(NamedTuple):
    """One input of the model."""

    tokens: tuple[tuple[int, int], ...]
    #: The positions of the target, and those at which the answer is read.
    target: list[int]
    last: list[int]

    @property
    def sites(self) -> tuple[list[int], list[int]]:
        return self.target, self.last


class Trial(NamedTuple):
    """Three runs with the same tokens in the answer's place. A pair's log odds sum its trials'."""

    base: Run
    source: Run
    unrelated: Run
    #: For a place in ``Run.last`` and a token, the sign of its log-probability in the log odds.
    terms: dict[tuple[int, int], int]


class Layout(NamedTuple):
    trials: list[Trial]
    base_pieces: list[str]
    source_pieces: list[str]
    flags: set[str]


class _Filled(NamedTuple):
    """A text's tokens with an answer in it."""

    before: list[int]
    answer: list[int]
    after: list[int]
    #: Counted as if the answer had no token.
    target: list[int]
    pieces: list[str]
    flags: set[str]


class Placer(NamedTuple):
    tokenizer: SpanTokenizer
    frame: Frame
    window: int
    #: None for a causal model.
    mask: int | None

    def place(self, triple: Sequence[Example]) -> Layout:
        """Raises a ``RowError`` for a pair that this model cannot take."""
        base, source, unrelated = triple
        words = base.labels[ANSWER], source.labels[ANSWER]
        bases = [self._fill(base, word, "base") for word in words]
        sources = [self._fill(source, word, "source") for word in words]
        answers = [own.answer for own in bases]
        if answers != [own.answer for own in sources] or any(
            (one.before, one.after) != (other.before, other.after)
            for one, other in (bases, sources)
        ):
            raise RowError("the answers do not have tokens of their own, the same in both texts")
        # A text that is paired with itself, as a check, may well have one answer.
        if answers[0] == answers[1] and base.text != source.text:
            raise RowError("its two answers have the same tokens, so no patch could favour one")
        texts = bases[0], sources[0], self._fill(unrelated, unrelated.labels[ANSWER], "unrelated")
        longest = max(map(len, answers))
        cut = [self._cut(text, longest, role) for text, role in zip(texts, _ROLES, strict=True)]
        trials = []
        for slot, terms in self._readings(*answers).items():
            first, second, third = (self._run(text, slot) for text in cut)
            trials.append(Trial(first, second, third, terms))
        return Layout(trials, cut[0].pieces, cut[1].pieces, cut[0].flags | cut[1].flags)

    def _fill(self, use: Example, answer: str, role: str) -> _Filled:
        if not (blank := BLANK.search(use.text)) and self.mask is not None:
            raise RowError(f"{role}: a masked model needs ___ where the answer goes")
        left = use.text[: blank.start()] if blank else f"{use.text.rstrip()} "
        if self.mask is None and use.extent.end > len(left):
            raise RowError(f"{role}: a causal model answers before it has seen the target")
        right = use.text[blank.end() :] if blank and self.mask is not None else ""
        text, place = left + answer + right, Span(len(left), len(left) + len(answer))
        ids, tokens = self.tokenizer.encode(text)

        def overlapping(span: Span) -> list[int]:
            own = [
                n for n, t in enumerate(tokens) if max(t.start, span.start) < min(t.end, span.end)
            ]
            if not own:
                raise RowError(
                    f"{role}: the tokenizer gives no token for {quoted(text[slice(*span)])}"
                )
            return own

        def overruns(own: list[int], span: Span) -> bool:
            return bool(tokens[own[0]].start < span.start or tokens[own[-1]].end > span.end)

        own = overlapping(place)
        if overruns(own, place):
            raise RowError(f"{role}: the answer {quoted(answer)} shares a token with the text")
        first, end = own[0], own[-1] + 1
        # A mark for the start of a word can be a token, which then belongs to the answer.
        if first and tokens[first - 1].start == tokens[first - 1].end and left.endswith(" "):
            first -= 1
        if self.tokenizer.unknown_id in ids[first:end]:
            raise RowError(f"the answer {quoted(answer)} has a token that the model does not know")

        shift = len(text) - len(use.text)
        spans = [
            s if s.end <= len(left) else Span(s.start + shift, s.end + shift) for s in use.spans
        ]
        by_span = list(map(overlapping, spans))
        target = sorted({at for found in by_span for at in found})
        flags = {
            "overrun": any(map(overruns, by_span, spans)),
            "unknown": any(ids[at] == self.tokenizer.unknown_id for at in target),
        }
        return _Filled(
            ids[:first],
            ids[first:end],
            ids[end:],
            [at if at < first else at - (end - first) for at in target],
            [tokens[at].piece for at in target],
            {name for name, raised in flags.items() if raised},
        )

    def _cut(self, text: _Filled, answer: int, role: str) -> _Filled:
        """To a window that holds the target, and so many tokens of an answer."""
        gap, room = len(text.before), self.window - len(self.frame) - answer
        length = gap + len(text.after)
        if length > room:
            first, last = min(text.target[0], gap), max(text.target[-1], gap - 1)
            if not (window := window_around(first, last, length, room, self.mask is None)):
                raise RowError(
                    f"{role}: its target and its answer do not fit in the {self.window} tokens "
                    "that the model sees at a time"
                )
            text = text._replace(
                before=text.before[window.start :],
                after=text.after[: window.end - gap],
                target=[at - window.start for at in text.target],
                flags=text.flags | {"windowed"},
            )
        if self.mask is None and not self.frame.before and not text.target[0]:
            text = text._replace(flags=text.flags | {"first"})
        return text

    def _readings(
        self, base: list[int], source: list[int]
    ) -> dict[tuple[int, ...], dict[tuple[int, int], int]]:
        """The terms that are read with each sequence of tokens in the answer's place."""
        readings: dict[tuple[int, ...], dict[tuple[int, int], int]] = {}
        for answer, other, sign in ((base, source, -1), (source, base, 1)):
            for at, token in enumerate(answer):
                if self.mask is not None:
                    slot = [*answer[:at], *[self.mask] * (len(answer) - at)]
                else:
                    # A causal model's run for the longer answer serves one that begins alike.
                    begins = len(other) > len(answer) and other[: len(answer) - 1] == answer[:-1]
                    slot = (other if begins else answer)[:-1]
                terms = readings.setdefault(tuple(slot), {})
                terms[at, token] = terms.get((at, token), 0) + sign
        return readings

    def _run(self, text: _Filled, slot: tuple[int, ...]) -> Run:
        shift, gap, causal = len(self.frame.before), len(text.before), self.mask is None
        frame = Frame(self.frame.before) if causal else self.frame
        return Run(
            tuple(frame.around([*text.before, *slot, *text.after])),
            [shift + at + len(slot) * (at >= gap) for at in text.target],
            list(range(shift + gap - causal, shift + gap + len(slot))),
        )
