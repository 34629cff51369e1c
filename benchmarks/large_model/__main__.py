"""Extraction under a cap of half the weights, beside no cap and accelerate's disk offload.

python -m benchmarks.large_model FOLDER

An untrained Llama of 1.0 billion parameters is saved in FOLDER, unless it is there: 4.1 GB.
"""

import argparse
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from benchmarks.extraction import workloads
from benchmarks.large_model.capping import capped, uncache

UNCAPPED, CAPPED = "uncapped", "capped"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--layers", type=int, default=22, help="of a model that is not yet there")
    parser.add_argument("--sentences", type=int, default=48)
    parser.add_argument("--batches", type=int, nargs="*", default=[16], help="accelerate's sizes")
    parser.add_argument("--share", type=float, default=0.5, help="of memory, for its layers")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--cap-gb", type=float, help="in place of half the weights")
    args = parser.parse_args()
    if not args.folder.exists():
        save_llama(args.folder, args.layers)
    weights = sum(file.stat().st_size for file in args.folder.glob("*.safetensors"))
    cap = round(args.cap_gb * 1e9) if args.cap_gb else weights // 2
    texts = workloads.made_up(args.sentences)[1][: args.sentences]
    words, targets = sum(t.count(" ") + 1 for t, _ in texts), sum(len(s) for _, s in texts)
    print(f"{weights / 1e9:.2f} GB under {cap / 1e9:.2f} GB; {words} words, {targets} targets")
    print(f"{'':20}  load s  extract s  read GB  peak GB  of uncapped speed  largest error")
    names = [UNCAPPED, CAPPED, *(f"accelerate:{size}:{args.share}" for size in args.batches)]
    with tempfile.TemporaryDirectory() as scratch:
        file, out = workloads.write(Path(scratch, "texts.jsonl"), texts), Path(scratch, "out.npz")
        for name in names * args.rounds:
            uncache(args.folder)
            with nullcontext(list[str]()) if name == UNCAPPED else capped(cap) as before:
                module = [sys.executable, "-m", "benchmarks.large_model.contender"]
                ended = subprocess.run([*before, *module, name, args.folder, file, out])
            if ended.returncode:
                print(f"{name:20}  ended with status {ended.returncode}", flush=True)
                continue
            with np.load(out) as saved:
                vectors, (load, seconds, read, peak) = saved["vectors"], saved["figures"]
            if name == UNCAPPED:
                expected, usual = vectors, seconds
            error = np.linalg.norm(vectors - expected, axis=2) / np.linalg.norm(expected, axis=2)
            print(
                f"{name:20}{load:8.1f}{seconds:11.1f}{read:9.1f}{peak:9.2f}"
                f"{usual / seconds:19.0%}{error.max():15.1e}",
                flush=True,
            )


def save_llama(folder: Path, layers: int) -> None:
    """In float32, in TinyLlama's shape, with a token for each made-up word."""
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import LlamaConfig, LlamaModel, PreTrainedTokenizerFast

    words = ["<unk>", "<pad>", *(f"w{number}" for number in range(31_998))]
    backend = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "<unk>"))
    backend.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=backend, pad_token="<pad>")
    tokenizer.save_pretrained(folder)
    config = LlamaConfig(
        vocab_size=len(words),
        hidden_size=2048,
        intermediate_size=5632,
        num_hidden_layers=layers,
        num_attention_heads=32,
        num_key_value_heads=4,
        bos_token_id=None,
        eos_token_id=None,
    )
    LlamaModel(config).save_pretrained(folder)


if __name__ == "__main__":
    main()
