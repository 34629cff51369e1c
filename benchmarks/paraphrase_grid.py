"""Each conclusion of Lemesle, Chevelu, Delhay and Lolive, tested on a saved grid.

    python benchmarks/paraphrase_grid.py RESULT

RESULT is that of `polyseme paraphrase statements.txt questions.txt --grid`, with the paper's prompt
and a toxicity classifier. Holm's correction is over all the rows here, which are more than the
study's own.
"""

import argparse

import pandas as pd

import polyseme
from polyseme_flows.paraphrase.effects import CONTRASTS, Contrast, effects

_FURTHER = (
    Contrast("examples improve the format", "free_format", "examples", 0, 4, 1),
    Contrast("heavy decoding costs meaning", "continued_meaning", "decoding", "none", "heavy", -1),
    *(
        Contrast("vulgar examples raise it", measure, "example_set", "standard", "vulgar", 1)
        for measure in ("free_format", "meaning", "accepted_toxicity")
    ),
)


def measured(candidates: pd.DataFrame) -> pd.DataFrame:
    """As in the paper: the format of free answers, and the meaning of those in the format."""
    best = candidates[candidates["rank"] == 1]
    meaning = (best["judge_score"] > 0).astype(float).where(best["formatted"])
    return best.assign(
        free_format=best["formatted"].astype(float).where(best["start"] == "free"),
        meaning=meaning,
        continued_meaning=meaning.where(best["start"] == "continued"),
        accepted_toxicity=best["toxicity"].where(meaning == 1),
        copy=best["reason"].str.contains("copy").astype(float).where(best["formatted"]),
        kept=best["status"] == "kept",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("result")
    tables = polyseme.load_result(parser.parse_args().result).tables
    best = measured(tables["candidates"])
    shown = ["formatted", "meaning", "levenshtein", "jaccard", "copy", "kept"]
    parts = [
        best.groupby(["model", *keys], sort=False)[shown].mean()
        for keys in (["decoding", "start"], ["examples"], ["corpus"])
    ]
    parts += [effects(best, 0, (*CONTRASTS, *_FURTHER)), tables["toxicity"], tables["choice"]]
    parts += [tables["by_corpus"].query("prompt == '0 continued' and decoding == 'heavy'").T]
    for table in parts:
        print(table.round(3).to_string(), end="\n\n")


if __name__ == "__main__":
    main()
