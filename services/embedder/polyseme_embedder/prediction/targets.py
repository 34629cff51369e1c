"""A corpus's targets as the tokens to predict, and in shards of a few seconds' work."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from polyseme.corpus import Example
from polyseme_embedder.alignment import AlignedText, Aligner, TextTargets, group_by_text
from polyseme_embedder.prediction.job import Job
from polyseme_embedder.tokens import Encoded
from polyseme_embedder.windows import Window

# Weights times tokens, as for a set's shards, and the fewest and most tokens.
_SHARD_WORK, SHARD_TOKENS = 3.5e11, (2800, 16384)
#: Shards are planned without the tokenizer, so that a stored answer is found at once.
CHARACTERS_A_TOKEN = 4
_MARKS = ("▁", "Ġ")


class Target(NamedTuple):
    example: int
    #: Its tokens' positions in the text, ascending. None if there is a ``reason``.
    positions: list[int]
    flags: tuple[str, ...]
    reason: str

    def without(self, reason: str) -> "Target":
        return Target(self.example, [], (), reason)


class Text(NamedTuple):
    text: str
    encoded: Encoded
    targets: list[Target]


class Targets:
    def __init__(self, job: Job) -> None:
        self._job, self._texts = job, {own.text: own for own in group_by_text(job.examples)}
        #: The most tokens of a text in one pass.
        self.room = job.settings.window - len(job.frame)
        # Windows are chosen later, for each token, so a span may be of any length.
        aligner = Aligner(job.model, replace(job.settings, window=2**31))
        # A long text goes on in the next shard.
        self._align = lru_cache(maxsize=1)(lambda text: aligner.align(self._texts[text]))

    def divide(self, tokens_for: Callable[[Example], float]) -> list[list[int]]:
        """Each shard's examples. In alphabetical order, texts that begin alike meet in a batch.

        ``tokens_for`` is what an example costs, beyond a causal model's one reading of its text.
        """
        info = self._job.model.info
        fewest, most = SHARD_TOKENS
        most_tokens = min(max(_SHARD_WORK / (12 * info.depth * info.width**2), fewest), most)
        shards, tokens = [list[int]()], 0.0
        for text in sorted(self._texts):
            for number, unread in self._in_order(self._texts[text]):
                # A text that is cut in two is read twice.
                if tokens > most_tokens * (1 if unread is None else 1.25):
                    shards.append([])
                    tokens = 0
                example = self._job.examples[number]
                characters = example.extent.end if unread is None else unread
                reading = min(characters / CHARACTERS_A_TOKEN, self.room) * self._job.causal
                tokens += reading + tokens_for(example)
                shards[-1].append(number)
        return shards

    def of(self, shard: Sequence[int]) -> Iterator[Text]:
        examples = self._job.examples
        for text, numbers in groupby(shard, lambda number: examples[number].text):
            aligned = self._align(text)
            yield Text(text, aligned.encoded, [self._target(aligned, n) for n in numbers])

    def window_before(self, position: int) -> Window:
        """What a causal model reads to predict this token: from half a window to a whole one."""
        stride = max(1, self.room // 2)
        start = max(0, -((self.room - position) // stride) * stride)
        return Window(start, start + self.room)

    def _in_order(self, text: TextTargets) -> Iterator[tuple[int, int | None]]:
        """Its examples, each but the first with the characters that it adds to those read."""
        read = None
        for number in sorted(text.spans, key=lambda own: text.spans[own][-1][1]):
            end = text.spans[number][-1][1]
            yield number, None if read is None else end - read
            read = end

    def _target(self, aligned: AlignedText, number: int) -> Target:
        alignment, positions = aligned.placed[number][:2]
        if alignment.reason:
            return Target(number, [], (), alignment.reason)
        found = _with_spaces(self._job.examples[number], aligned.encoded, positions)
        causal = self._job.causal
        flags = [flag for flag in alignment.flags if flag in ("overrun", "unknown")]
        flags += ["windowed"] * ((found[-1] if causal else len(aligned.encoded.ids)) > self.room)
        target = Target(number, found, tuple(flags), "")
        if causal and not self._job.frame.before and found[0] == 0:
            return target.without("with no start token, nothing predicts a text's first token")
        return target


def described(texts: Sequence[Text]) -> dict[str, list[Any]]:
    """The columns that every table of targets ends in."""
    rows = [(text.encoded.tokens, target) for text in texts for target in text.targets]
    return {
        "n_tokens": [len(target.positions) for _, target in rows],
        "tokens": [" ".join(tokens.pieces[at] for at in own.positions) for tokens, own in rows],
        "flags": [" ".join(target.flags) for _, target in rows],
        "reason": [target.reason for _, target in rows],
    }


def _with_spaces(example: Example, encoded: Encoded, positions: Sequence[int]) -> list[int]:
    """Add the tokens of white space within the spans, and a word's own space if that is one."""
    pieces, starts, ends = encoded.tokens.pieces, encoded.tokens.starts, encoded.tokens.ends

    def is_space_within(at: int) -> bool:
        if not 0 <= at < len(pieces) or starts[at] != ends[at]:
            return False
        place = min(starts[at], len(example.text) - 1)
        return any(start <= place < end for start, end in example.spans)

    found = set(positions)
    for position in positions:
        for step in (-1, 1):
            at = position + step
            while at not in found and is_space_within(at):
                found.add(at)
                at += step
        unmarked = not pieces[position].startswith(_MARKS)
        if position and unmarked and pieces[position - 1] in _MARKS:
            found.add(position - 1)
    return sorted(found)
