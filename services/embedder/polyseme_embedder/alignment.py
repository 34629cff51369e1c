"""From character spans to token positions: the right tokens, or a stated reason."""

from array import array
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, compress
from typing import NamedTuple

from polyseme.activations import Alignment, EmbedSettings
from polyseme.corpus import Example, Span
from polyseme_embedder.models import Model
from polyseme_embedder.repeating import between_copies
from polyseme_embedder.tokenizing import Frame
from polyseme_embedder.tokens import Encoded, Tokens
from polyseme_embedder.windows import Window, window_around


class TextTargets(NamedTuple):
    """A distinct text, with the spans of each example in it, by that example's number."""

    number: int
    text: str
    spans: dict[int, tuple[Span, ...]]


def group_by_text(examples: Sequence[Example]) -> list[TextTargets]:
    texts: dict[str, TextTargets] = {}
    for number, example in enumerate(examples):
        if example.text not in texts:
            texts[example.text] = TextTargets(len(texts), example.text, {})
        texts[example.text].spans[number] = example.spans
    return list(texts.values())


class Placed(NamedTuple):
    """An example's tokens, counted from the start of the text. None if it is skipped."""

    alignment: Alignment
    positions: tuple[int, ...] = ()
    window: Window | None = None


class View(NamedTuple):
    """One window as the model takes it, special tokens included, and positions in that."""

    #: (id, token type) at each position.
    tokens: list[tuple[int, int]]
    #: The text's own tokens, between the special ones.
    text: range
    #: By example number.
    targets: dict[int, list[int]]
    #: The tokens that it answers for, by their positions in the whole text.
    covered: dict[int, int]


@dataclass(frozen=True)
class AlignedText:
    targets: TextTargets
    encoded: Encoded
    frame: Frame
    #: By example number.
    placed: dict[int, Placed]
    #: The positions that each window answers for, when every token is wanted.
    coverage: dict[Window, list[int]]
    #: If each window is given twice, the ids between its copies. Positions are in the second.
    between: list[int] | None = None

    def views(self) -> Iterator[View]:
        """What the model must see of this text: one view, unless the text is too long."""
        examples: dict[Window, list[int]] = {window: [] for window in self.coverage}
        for number, placed in self.placed.items():
            if placed.window:
                examples.setdefault(placed.window, []).append(number)
        for window, own in sorted(examples.items()):
            ids = self.encoded.ids[slice(*window)]
            ahead = [] if self.between is None else ids + self.between
            shift = len(self.frame.before) + len(ahead) - window.start
            yield View(
                self.frame.around(ahead + ids),
                range(window.start + shift, window.end + shift),
                {number: [p + shift for p in self.placed[number].positions] for number in own},
                {position: position + shift for position in self.coverage.get(window, [])},
            )


class Aligner:
    def __init__(self, model: Model, settings: EmbedSettings, every_token: bool = False) -> None:
        """With ``every_token``, each token of a text is covered by one view."""
        self._frame = model.frame(settings)
        self._tokenizer = model.tokenizer
        self._as_mask = settings.mask_token
        self._room = settings.window - len(self._frame)
        self._between = between_copies(model) if model.info.repeats(settings) else None
        if self._between is not None:
            self._room = (self._room - len(self._between)) // 2
        # In a second copy, a decoder has seen both sides of a target.
        self._causal = model.info.kind == "decoder" and self._between is None
        self._every_token = every_token

    def align(self, targets: TextTargets) -> AlignedText:
        encoded = self._tokenizer.encode(targets.text, self._as_mask)
        index = _OverlapIndex(encoded.tokens)
        repeats = Counter(targets.spans.values())
        placed = {
            number: self._place(targets.text, encoded, spans, index.find(spans), repeats[spans] > 1)
            for number, spans in targets.spans.items()
        }
        coverage: dict[Window, list[int]] = {}
        for position in range(len(encoded.ids) if self._every_token else 0):
            window = window_around(position, position, len(encoded.ids), self._room, self._causal)
            assert window
            coverage.setdefault(window, []).append(position)
        return AlignedText(targets, encoded, self._frame, placed, coverage, self._between)

    def _place(
        self,
        text: str,
        encoded: Encoded,
        spans: tuple[Span, ...],
        by_span: list[list[int]],
        shared: bool,
    ) -> Placed:
        ids, tokens, overrun = encoded.ids, encoded.tokens, False
        for (start, end), found in zip(spans, by_span, strict=True):
            if not found:
                written = text[start:end][:40]
                return Placed(Alignment(reason=f"the tokenizer gives no token for {written!r}"))
            overrun |= tokens.starts[found[0]] < start or tokens.ends[found[-1]] > end
        positions = by_span[0] if len(spans) == 1 else sorted(set(chain(*by_span)))
        length = len(ids)
        window = window_around(positions[0], positions[-1], length, self._room, self._causal)
        if window is None:
            reason = (
                f"the target stretches over {positions[-1] - positions[0] + 1} tokens, "
                f"and the model sees {self._room} at a time"
            )
            return Placed(Alignment(reason=reason))

        flags = {
            "overrun": overrun,
            "unknown": self._tokenizer.unknown_id in [ids[position] for position in positions],
            "shared": shared,
            "windowed": length > self._room,
            "first": self._causal and not self._frame.before and positions[0] == window.start,
        }
        alignment = Alignment(
            tokens=tuple(map(tokens.pieces.__getitem__, positions)),
            flags=tuple(compress(flags, flags.values())),
            window_start=tokens.starts[window.start] if window.start else 0,
            window_end=tokens.ends[window.end - 1] if window.end < length else len(text),
        )
        return Placed(alignment, tuple(positions), window)


class _OverlapIndex:
    """Finds the tokens that overlap a span, without a scan of the text for each."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        # Running extremes are sorted even where the offsets themselves step back.
        self._ends = array("i", accumulate(tokens.ends, max))
        self._starts = array("i", accumulate(reversed(tokens.starts), min))[::-1]

    def find(self, spans: Sequence[Span]) -> list[list[int]]:
        starts, ends = self._tokens.starts, self._tokens.ends
        return [
            [
                p
                for p in range(bisect_right(self._ends, start), bisect_left(self._starts, end))
                if start < ends[p] > starts[p] < end
            ]
            for start, end in spans
        ]
