"""Do rewordings keep the facts? A blind comparison of careful settings with the judge alone.

    python benchmarks/rewordings.py draw ENGLISH FOLDER [--rows 250] [--seed 1]
    python benchmarks/rewordings.py score FOLDER

ENGLISH is AStitchInLanguageModels' English. Its expressions with four uses of each kind served to
develop the method, and are left out, as are the 200 rows on which its settings were chosen.
`draw` writes blind.csv, with both methods' rewordings shuffled, and key.csv. Without reading the
key, give each row of blind.csv a `label`:

    fact   it asserts what the source does not, or contradicts it, or loses one of its claims
    poor   no fact changes, but it is ungrammatical or garbled, or the target has another use
    good   it could stand in for the source
"""

import argparse
from pathlib import Path

import pandas as pd

import polyseme
from polyseme_analyzer.intervals import rate
from polyseme_flows.reword import RewordSettings
from polyseme_flows.reword.screening import find_rewordings
from polyseme_flows.reword.sentences import sentence_of
from polyseme_flows.reword.tables import candidates
from polyseme_flows.services import Endpoints, services_at
from polyseme_flows.steps.criteria import Criteria

_SAMPLE = 100
_CAREFUL = {"judge_threshold": 5.0, "copy_penalties": (0.5, 1.0), "num_beams": 6, "openings": 2}
#: Each method's settings, and its share of the rows. The judge alone keeps more, and gets fewer.
_METHODS = {"careful": (_CAREFUL, 1), "judge alone": ({"fact_check": False, "openings": 0}, 0.3)}
#: The careful settings were chosen on so many of the shuffled rows.
_SPENT = 200


def fresh_rows(english: str, count: int, seed: int) -> pd.DataFrame:
    corpus = polyseme.read_corpus(english, polyseme.ReadOptions(exact_targets=True))
    rows = corpus.table.iloc[[example.row for example in corpus.examples]]
    rows = rows[rows["usage"].isin(["literal", "idiomatic"])].drop_duplicates("sentence")
    rows = rows[rows["sentence"].str.split().str.len().between(6, 30)].sort_values("sentence")
    rarer = rows.groupby(["expression", "usage"]).size().unstack(fill_value=0).min(axis=1)
    rows = rows[rows["expression"].map(rarer) < 4].sample(frac=1, random_state=1).iloc[_SPENT:]
    return rows.sample(frac=1, random_state=seed).head(count)


def draw(english: str, folder: Path, count: int, seed: int) -> None:
    examples = polyseme.read_corpus(fresh_rows(english, count, seed)).examples
    services = services_at(Endpoints())
    folder.mkdir(parents=True, exist_ok=True)
    samples = []
    for method, (changes, share) in _METHODS.items():
        sources = dict(enumerate(map(sentence_of, examples[: round(share * len(examples))])))
        settings = RewordSettings(english, "usage", **changes)
        criteria = Criteria.of(settings.judge_model, "en", settings, "float32")
        table = candidates(find_rewordings(sources, criteria, settings, services))
        table.to_csv(folder / f"{method}.csv", index=False)
        kept = table[table["reason"] == ""]
        print(f"{method}: {len(kept)} of {len(sources)} rows have a rewording", flush=True)
        samples.append(kept.head(_SAMPLE).assign(method=method))
    key = pd.concat(samples)[["method", "example", "source", "text", "levenshtein"]]
    key.to_csv(folder / "key.csv", index=False)
    blind = key[["source", "text"]].drop_duplicates().sample(frac=1, random_state=seed)
    blind.assign(label="").to_csv(folder / "blind.csv", index=False)


def score(folder: Path) -> None:
    labelled = pd.read_csv(folder / "key.csv").merge(pd.read_csv(folder / "blind.csv"))
    if not labelled["label"].isin(["fact", "poor", "good"]).all():
        raise SystemExit("every row of blind.csv needs a label: fact, poor or good")
    for method, rows in labelled.groupby("method"):
        print(
            f"{method}: {len(rows)} rewordings, at a distance of {rows['levenshtein'].mean():.2f}"
        )
        for label in ("fact", "poor", "good"):
            found = rows["label"] == label
            _, low, high = rate(found, rows["example"])
            print(f"  {label}: {found.sum()} ({low:.2f} to {high:.2f})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    drawing = commands.add_parser("draw")
    drawing.add_argument("english")
    drawing.add_argument("--rows", type=int, default=250)
    drawing.add_argument("--seed", type=int, default=1)
    for command in (drawing, commands.add_parser("score")):
        command.add_argument("folder", type=Path)
    given = parser.parse_args()
    if given.command == "draw":
        draw(given.english, given.folder, given.rows, given.seed)
    else:
        score(given.folder)


if __name__ == "__main__":
    main()
