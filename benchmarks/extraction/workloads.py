"""The files that are extracted: real ones, or made-up ones that need no download."""

import json
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

from polyseme.readers import ReadOptions, read_corpus
from polyseme.readers.words import word_spans

#: A text, and the start and end of each of its targets.
Text = tuple[str, list[tuple[int, int]]]

TEXTS = 64
_WORDS = [f"w{number}" for number in range(30_000)]


def write(path: Path, texts: Iterable[Text]) -> Path:
    rows = ({"text": text, "start": s, "end": e} for text, spans in texts for s, e in spans)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def read(path: Path, start: str = "") -> list[Text]:
    """With ``start`` typed before each text."""
    texts: dict[str, list[tuple[int, int]]] = {}
    for row in map(json.loads, path.read_text().splitlines()):
        span = row["start"] + len(start), row["end"] + len(start)
        texts.setdefault(start + row["text"], []).append(span)
    return list(texts.items())


def pieces(offsets: Sequence[tuple[int, int]], spans: Iterable[tuple[int, int]]) -> list[list[int]]:
    """The positions of each target's tokens."""
    return [[at for at, (a, b) in enumerate(offsets) if a < e and s < b] for s, e in spans]


def every_word(texts: Iterable[Text]) -> list[Text]:
    return [(text, [(span.start, span.end) for span in word_spans(text)]) for text, _ in texts]


def real(
    idioms: str, semcor: str, count: int = TEXTS, *, spaced: bool = False
) -> tuple[list[Text], list[Text]]:
    """Paragraphs from all over the idiom corpus, and ten times as many of SemCor's sentences.

    With a decoder's tokenizer, minicons fails unless a target is ``spaced`` from what precedes it.
    """
    paragraphs = [
        (text, spans)
        for text, spans in _texts([idioms])
        if not spaced or all(text[:start].endswith(" ") for start, _ in spans)
    ]
    files = sorted(Path(semcor).rglob("br-a*"))[:10]
    return paragraphs[:: max(1, len(paragraphs) // count)][:count], _texts(files)[: 10 * count]


def made_up(count: int) -> tuple[list[Text], list[Text]]:
    """Of about the real ones' lengths: one target in a paragraph, and every third word's."""
    draw = random.Random(0)

    def text(mean: float, every: int) -> Text:
        words = draw.choices(_WORDS, k=min(400, 3 + int(draw.gammavariate(5, mean / 5))))
        starts = [sum(len(word) + 1 for word in words[:n]) for n in range(1, len(words), every)]
        return " ".join(words), [
            (s, s + len(w)) for s, w in zip(starts, words[1::every], strict=True)
        ]

    return [text(95, 400) for _ in range(count)], [text(25, 3) for _ in range(10 * count)]


def random_bert(folder: Path) -> str:
    """BERT-base, untrained, with a tokenizer for the made-up words."""
    from transformers import BertConfig, BertModel, BertTokenizer

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", *_WORDS]
    BertTokenizer(vocab={piece: n for n, piece in enumerate(pieces)}).save_pretrained(folder)
    BertModel(BertConfig()).save_pretrained(folder)
    return str(folder)


def _texts(files: Sequence[str | Path]) -> list[Text]:
    texts: dict[str, dict[tuple[int, int], None]] = {}
    exact = ReadOptions(exact_targets=True)
    for example in (example for file in files for example in read_corpus(file, exact).examples):
        texts.setdefault(example.text, {})[example.extent] = None
    return [(text, list(spans)) for text, spans in texts.items()]
