"""Time surprisal and minimal pairs beside minicons, and compare their answers.

    PYTHONPATH=build/peers python -m benchmarks.prediction BLIMP_FOLDER items_ClassicGP.pivot.csv

Both have their model loaded. polyseme's time is that of the whole study, from an empty store to its
tables. minicons is given sorted batches of its best size, and only its scoring is timed.
The model must be causal, since minicons' scorer of masked ones does not run on transformers 5.
"""

import argparse
import logging
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import torch
from minicons import scorer

import polyseme
from polyseme.readers.minimal_pairs import Columns, read_minimal_pairs
from polyseme.readers.words import word_spans

#: In nats, for a word or a whole sentence.
TOLERANCE = 1e-3


class Workload(NamedTuple):
    name: str
    #: Runs the study with these options, and gives its log-probabilities.
    ours: Callable[..., Any]
    #: What minicons is given, a batch at a time, and the texts by whose tokens they are sorted.
    items: Sequence[Any]
    texts: Sequence[str]
    theirs: Callable[[list[Any]], list[Any]]
    #: From its answers, in the items' order, to the same log-probabilities. It is not timed.
    collect: Callable[[list[Any]], Any] = np.array


def _total(scores: torch.Tensor) -> float:
    return scores.sum().item()


def minimal_pairs(peer: Any, folder: Path, count: int) -> Workload:
    every = read_minimal_pairs(folder, Columns())
    drawn = [
        every.read.pairs[n] for n in np.linspace(0, len(every.read.pairs) - 1, count, dtype=int)
    ]
    rows = [(pair.first, pair.second, every.paradigms[pair.row]) for pair in drawn]
    table = pd.DataFrame(rows, columns=["good", "bad", "paradigm"])

    def ours(**options: Any) -> Any:
        found = polyseme.minimal_pairs(table, **options).tables["pairs"]
        return np.concatenate([found["log_p_good"], found["log_p_bad"]])

    texts = [*table["good"], *table["bad"]]
    name = f"{count:,} minimal pairs"
    return Workload(
        name, ours, texts, texts, lambda own: peer.sequence_score(own, _total, bos_token=True)
    )


def surprisal(peer: Any, file: Path, count: int) -> Iterator[Workload]:
    items = pd.read_csv(file).head(count)
    texts, places = list(items["Sentence"]), list(items["disambPosition_0idx"])
    words = [text.split(" ") for text in texts]
    # minicons is given the text only as far as its target, which is all that it needs.
    cut = [(" ".join(own[:at]), own[at].rstrip(".")) for own, at in zip(words, places, strict=True)]
    marked = [
        f"{left} [[{word}]]{text[len(left) + len(word) + 1 :]}"
        for (left, word), text in zip(cut, texts, strict=True)
    ]

    def nats(given: list[str], **options: Any) -> Any:
        return -np.log(2) * polyseme.surprisal(given, **options).tables["surprisal"]["bits"]

    def by_word(answers: list[torch.Tensor]) -> Any:
        found = []
        for text, scores in zip(texts, answers, strict=True):
            starts, ends = np.array(peer.tokenizer(text, add_special_tokens=False)[0].offsets).T
            found += [scores.numpy()[(starts < b) & (a < ends)].sum() for a, b in word_spans(text)]
        return np.array(found)

    yield Workload(
        f"surprisal, one word of {len(texts)} sentences",
        lambda **options: nats(marked, **options),
        cut,
        [" ".join(both) for both in cut],
        lambda own: peer.conditional_score(
            *map(list, zip(*own, strict=True)), reduction=_total, bos_token=True
        ),
    )
    yield Workload(
        f"surprisal, every word of {len(texts)} sentences",
        lambda **options: nats(texts, all_words=True, **options),
        texts,
        texts,
        lambda own: peer.sequence_score(own, lambda scores: scores, bos_token=True),
        by_word,
    )


def race(work: Workload, peer: Any, store: Path, args: argparse.Namespace) -> dict[str, Any]:
    order = np.argsort([len(peer.tokenizer.tokenize(text)) for text in work.texts], kind="stable")

    def ours() -> tuple[float, Any]:
        shutil.rmtree(store / "predictions", ignore_errors=True)
        began = time.perf_counter()
        found = work.ours(model=args.model, store=store, device=args.device)
        return time.perf_counter() - began, np.asarray(found)

    @torch.inference_mode()
    def theirs(size: int) -> tuple[float, Any]:
        began, found = time.perf_counter(), []
        for first in range(0, len(order), size):
            found += work.theirs([work.items[n] for n in order[first : first + size]])
        return time.perf_counter() - began, [found[n] for n in np.argsort(order)]

    tried = {size: theirs(size)[0] for size in args.sizes}
    best = min(tried, key=tried.__getitem__)
    # The machine's speed drifts, so the two take turns.
    rounds = [(ours(), theirs(best)) for _ in range(args.rounds)]
    own, other = ([run[0] for run in runs] for runs in zip(*rounds, strict=True))
    (_, found), (_, expected) = rounds[-1]
    return {
        "workload": work.name,
        "polyseme, s": " ".join(f"{seconds:.2f}" for seconds in own),
        "minicons, s": " ".join(f"{seconds:.2f}" for seconds in other),
        "by batch size": " ".join(f"{size}:{seconds:.2f}" for size, seconds in tried.items()),
        "times as fast": round(mean(other) / mean(own), 2),
        "largest error": np.abs(found - work.collect(expected)).max(),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("blimp", type=Path)
    parser.add_argument("garden_paths", type=Path)
    parser.add_argument("--model", default="openai-community/gpt2")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--pairs", type=int, default=120, help="taken evenly from the folder")
    parser.add_argument("--sentences", type=int, default=144)
    parser.add_argument("--sizes", type=int, nargs="+", default=[8, 32, 128])
    parser.add_argument("--rounds", type=int, default=2)
    args = parser.parse_args()
    logging.getLogger("polyseme_flows").setLevel(logging.ERROR)

    peer = scorer.IncrementalLMScorer(args.model, args.device, dtype=torch.float32)
    workloads = [minimal_pairs(peer, args.blimp, args.pairs)]
    workloads += surprisal(peer, args.garden_paths, args.sentences)
    with tempfile.TemporaryDirectory() as store:
        warm_up = minimal_pairs(peer, args.blimp, 4)
        warm_up.ours(model=args.model, store=store, device=args.device)
        warm_up.theirs(list(warm_up.items))
        rows = [race(work, peer, Path(store), args) for work in workloads]
    table = pd.DataFrame(rows)
    print(f"{args.model}, {torch.get_num_threads()} threads\n{table.to_string(index=False)}")
    return int(not (table["largest error"] <= TOLERANCE).all())


if __name__ == "__main__":
    sys.exit(main())
