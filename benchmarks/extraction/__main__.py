"""polyseme's extraction beside its peers and the machine's limit, interleaved and repeated.

    make benchmark ARGS="--idioms FILE --semcor DIR"
    make benchmark ARGS="--idioms FILE --semcor DIR --model openai-community/gpt2"
    python -m benchmarks.extraction --device cuda --texts 2048

Without the two corpora, it uses made-up texts and an untrained BERT-base, and downloads nothing.
Peers and back ends that are not installed are left out.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import mean, median

import torch

from benchmarks.extraction import contenders, workloads
from benchmarks.extraction.contenders import Setup
from benchmarks.extraction.limit import Limit
from benchmarks.extraction.lineup import (
    EXACT,
    FOR_DECODERS,
    FOR_ENCODERS,
    WORKLOADS,
    entrants,
    lineup,
)
from benchmarks.extraction.race import OURS, REFERENCE, Race
from benchmarks.extraction.serving import CLIENTS, sentences_a_second
from benchmarks.extraction.workers import Worker, embedder_server
from polyseme.activations import DEFAULT_MODEL
from polyseme.models.devices import choose_device
from polyseme.store import Store
from polyseme_embedder.engine import EmbedderEngine


def main() -> int:
    args = _arguments()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        model = args.model or (
            DEFAULT_MODEL if args.idioms else workloads.random_bert(folder / "bert")
        )
        info = EmbedderEngine(Store(folder / "store")).describe(model)
        device, store = str(choose_device(args.device)), args.store or str(folder / "store")
        setup = Setup(model, device, store, info.kind == "decoder", info.start_token)
        if args.idioms:
            paragraphs, many = workloads.real(
                args.idioms, args.semcor, args.texts, spaced=setup.causal
            )
        else:
            paragraphs, many = workloads.made_up(args.texts)
        sentences = many[: len(many) // 10]
        texts = {"paragraphs": paragraphs, "sentences": sentences, "few sentences": sentences[::4]}
        texts |= {
            "all": many,
            "tenth": many[::10],
            "warm-up": [(text, spans[:1]) for text, spans in sentences[:2]],
        }
        texts["words"] = workloads.every_word(sentences)
        files = {
            name: workloads.write(folder / f"{name}.jsonl", own) for name, own in texts.items()
        }

        asked = args.only or (FOR_DECODERS if setup.causal else FOR_ENCODERS)
        server = (
            stack.enter_context(embedder_server(setup)) if {"grpc", "serving"} & {*asked} else None
        )
        racing = lineup(setup, asked, server)
        makers = {REFERENCE: partial(contenders.transformers, setup), **racing}
        workers = {name: stack.enter_context(Worker(make)) for name, make in makers.items()}
        # One at a time: several of polyseme's share a set, which each removes when it is done.
        for worker in workers.values():
            worker.run(files["warm-up"])
        limit = Limit(setup)
        race = Race(workers, limit, setup, files["warm-up"], args.batches)
        entries = entrants(list(racing), args.workloads, causal=setup.causal)
        for _ in range(args.rounds):
            for workload, names in entries.items():
                race.round(files[workload], names, limit=workload != "few sentences")

        print(f"{setup.device}, {torch.get_num_threads()} threads, means of {args.rounds} rounds")
        exact = True
        for workload in entries:
            table, targets = race.table(files[workload]), sum(len(s) for _, s in texts[workload])
            count, tokens = len(texts[workload]), limit.tokens(files[workload])
            print(f"\n{workload}: {count} texts, {tokens} tokens, {targets} targets")
            print(table.to_string(index=False, na_rep="", float_format="{:.3f}".format), flush=True)
            exact &= bool((table.loc[table["contender"].isin(EXACT), "agree"] == 1).all())

        if server and "serving" in asked:
            _serving(server, sentences, args.rounds)
        if "scaling" in asked:
            _scaling(stack.enter_context(Worker(makers[OURS])), files, limit)
    if "help" in asked:
        print(f"polyseme --help: {median(_help_seconds() for _ in range(5)):.2f} s")
    if not exact:
        print("polyseme's float32 vectors DO NOT agree with those of transformers")
    return 0 if exact else 1


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--idioms", metavar="FILE")
    parser.add_argument("--semcor", metavar="DIR")
    parser.add_argument(
        "--model", help=f"of the BERT family, or a decoder (default: {DEFAULT_MODEL}, or untrained)"
    )
    parser.add_argument("--texts", type=int, default=workloads.TEXTS, help="in a workload")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--store", help="one that already has the ONNX export (default: a new one)")
    parser.add_argument(
        "--only",
        nargs="+",
        choices=sorted({*FOR_ENCODERS, *FOR_DECODERS}),
        help="what to measure beside polyseme and the limit (default: all that suits the model)",
    )
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS)
    parser.add_argument("--batches", nargs="+", type=int, help="the sizes that a peer tries")
    args = parser.parse_args()
    if bool(args.idioms) != bool(args.semcor):
        parser.error("give both --idioms and --semcor, or neither")
    return args


def _serving(server: tuple[str, str], sentences: list[workloads.Text], rounds: int) -> None:
    rates = [
        [sentences_a_second(*server, sentences, n) for n in (1, CLIENTS)] for _ in range(2 * rounds)
    ]
    one, all_ = map(mean, zip(*rates, strict=True))
    print(
        f"\nSentences a second: {one:.1f} from one client, "
        f"{all_:.1f} from {CLIENTS}: {all_ / one:.2f} times"
    )


def _scaling(worker: Worker, files: dict[str, Path], limit: Limit) -> None:
    """In a new process, whose peak can only rise. The small run comes before and after."""
    worker.run(files["warm-up"])
    small, large, again = (worker.run(files[name]) for name in ("tenth", "all", "tenth"))
    tokens = limit.tokens(files["all"]) / limit.tokens(files["tenth"])
    print(
        f"Ten times the sentences, {tokens:.2f} times the tokens: "
        f"{large.seconds / mean([small.seconds, again.seconds]):.2f} times the time, "
        f"{large.peak_bytes / small.peak_bytes:.2f} times the memory"
    )


def _help_seconds() -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "polyseme", "--help"], check=True, capture_output=True)
    return time.perf_counter() - started


if __name__ == "__main__":
    sys.exit(main())
