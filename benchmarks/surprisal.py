"""Surprisal against the SAP Benchmark's own values, and its peak memory. For Linux.

python -m benchmarks.surprisal reference FOLDER    with items_ClassicGP.gpt2.csv
python -m benchmarks.surprisal memory
"""

import argparse
import logging
import os
import random
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pandas as pd

import polyseme
from benchmarks.resident import forget_peak, megabytes
from polyseme_embedder.prediction.head import CHUNK_VALUES
from tests.support.models import real_tokenizer, save_tiny_model

TOLERANCE = 0.01
#: Each is one token.
_WORDS = ("the", "old", "dog", "ran", "by", "a", "cold", "river", "bank", "and", "then", "slept")


def reference(folder: Path) -> bool:
    words = pd.read_csv(folder / "items_ClassicGP.gpt2.csv")
    # Its authors put a space before each sentence, and count punctuation as part of a word.
    marked = [
        " ".join(f"[[{own}]]" if n == at + 1 else own for n, own in enumerate(text.split(" ")))
        for text, at in zip(" " + words["Sentence"], words["word_pos"], strict=True)
    ]
    with tempfile.TemporaryDirectory() as store:
        found = polyseme.surprisal(marked, strict=True, store=store).tables["surprisal"]
    gaps = (found["bits"] - words["sum_surprisal_base2"]).abs()
    critical = words["word_pos"] == words["disambPosition_0idx"]
    for name, own in (("disambiguating words", gaps[critical]), ("all words", gaps)):
        print(f"{len(own):,} {name}: at most {own.max():.5f} bits from the published values")
    return bool(gaps.max() <= TOLERANCE)


def _study(model: str, texts: list[str], all_words: bool) -> None:
    with tempfile.TemporaryDirectory() as store:
        polyseme.surprisal(texts, model, all_words=all_words, store=store)


def _plain(model: str, texts: list[str], all_words: bool) -> None:
    import torch
    from transformers import AutoModelForCausalLM

    ids = real_tokenizer("gpt2")(texts[0], return_tensors="pt")["input_ids"]
    with torch.inference_mode():
        AutoModelForCausalLM.from_pretrained(model)(ids).logits.log_softmax(-1)


def _rise(work: Callable[..., None], model: str, rows: int, length: int) -> float:
    """Of the peak, over what the process holds after the same work on one short text."""
    logging.disable(logging.WARNING)
    draw, all_words = random.Random(0), rows == 1
    texts = [" ".join(draw.choices(_WORDS, k=length)) for _ in range(rows)]
    work(model, ["the [[seal]]"], False)
    forget_peak(os.getpid())
    before = megabytes(os.getpid(), "VmRSS")
    work(model, texts if all_words else [f"{text} [[seal]]" for text in texts], all_words)
    return megabytes(os.getpid(), "VmHWM") - before


def memory() -> bool:
    """A narrow model, so that all but the logits and the tables is small."""
    context = get_context("forkserver")
    context.set_forkserver_preload(["transformers.models.gpt2.modeling_gpt2", "pandas"])
    with (
        tempfile.TemporaryDirectory() as home,
        ProcessPoolExecutor(1, context, max_tasks_per_child=1) as fresh,
    ):
        models = {
            size: save_tiny_model(Path(home, str(size)), "gpt2", vocab_size=size, n_positions=1024)
            for size in (50_257, 250_000)
        }
        print(f"{'Vocabulary':>10} {'Words':>6} {'polyseme, MB':>13} {'transformers, MB':>17}")
        rises = []
        for size, length in ((50_257, 250), (50_257, 1000), (250_000, 250), (250_000, 1000)):
            ours, plain = (
                fresh.submit(_rise, work, models[size], 1, length).result()
                for work in (_study, _plain)
            )
            print(f"{size:>10,} {length:>6,} {ours:>13.0f} {plain:>17.0f}", flush=True)
            rises.append(ours)
        print(f"\n{'Sentences':>10} {'polyseme, MB':>13}")
        for rows in (1_000, 4_000, 16_000):
            rise = fresh.submit(_rise, _study, models[50_257], rows, 12).result()
            print(f"{rows:>10,} {rise:>13.0f}", flush=True)
    # Two chunks of logits are alive at a time, and the rest must take no more than they do.
    return max(rises) <= 4 * (4 * CHUNK_VALUES / 1e6)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = parser.add_subparsers(dest="part", required=True)
    parts.add_parser("reference").add_argument("folder", type=Path)
    parts.add_parser("memory")
    args = parser.parse_args()
    return int(not (reference(args.folder) if args.part == "reference" else memory()))


if __name__ == "__main__":
    sys.exit(main())
