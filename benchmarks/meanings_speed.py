"""With its vectors stored, `meanings` should take no longer than extracting them did.

    python -m benchmarks.meanings_speed

The sentences are made up, and short, which favours the extraction. Every word's senses can be
told apart, so that no test stops early. Both commands run whole, and their CPU time is compared.
"""

import argparse
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from transformers import AutoTokenizer

import polyseme

SENSES, CUES, CONTEXT = 3, 12, 7


def made_up(model: str, words: int, uses: int) -> pd.DataFrame:
    """Words of one token each. Each sense draws its contexts from a few words of its own."""
    vocabulary = sorted(w for w in AutoTokenizer.from_pretrained(model).vocab if w.isalpha())
    rng, rows = np.random.default_rng(0), []
    for word in rng.choice([w for w in vocabulary if w.isascii()], words, replace=False):
        cues = rng.choice(vocabulary, (SENSES, CUES))
        for sense in rng.integers(SENSES, size=uses):
            context = list(rng.choice(cues[sense], CONTEXT, replace=False))
            context.insert(rng.integers(CONTEXT + 1), f"[[{word}]]")
            rows.append((" ".join(context), word, f"sense {sense}"))
    return pd.DataFrame(rows, columns=["text", "lemma", "sense"])


def seconds(*arguments: object) -> float:
    def spent() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before, command = spent(), Path(sys.executable).with_name("polyseme")
    subprocess.run([command, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
    return spent() - before


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="google-bert/bert-base-uncased")
    parser.add_argument("--words", type=int, default=100)
    parser.add_argument("--uses", type=int, default=100)
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        corpus, out = Path(folder, "uses.csv"), Path(folder, "out")
        made_up(args.model, args.words, args.uses).to_csv(corpus, index=False)
        common = corpus, f"--model={args.model}", f"--store={folder}/store"
        extraction = seconds("embed", *common)
        study = seconds("meanings", *common, "--sense=sense", f"--out={out}")
        print(polyseme.load_result(out).finding)
    print(f"embed: {extraction:.0f} s. meanings: {study:.0f} s, {study / extraction:.2f} of that")
    return study <= extraction


if __name__ == "__main__":
    sys.exit(not main())
