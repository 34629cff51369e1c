"""The tables of every study and call, and their columns.

They come from runs in the project that the release left in tests/formats, whose models are tiny.
"""

import shutil
import tempfile
from contextlib import chdir, contextmanager
from pathlib import Path

import pandas as pd

import polyseme
from polyseme.cli.main import main
from tests.guards import released_client, rpcs, snapshot

PROJECT = Path(__file__).parents[1] / "formats" / "v1" / "project"
SAVED = sorted(folder.name for folder in PROJECT.glob("results/*"))

_ONE, _TWO = "models/encoder", ("models/encoder", "models/judge")
_FEW = {"layers": (0, 1), "store": "store"}
_QUICK = {**_FEW, "resamples": 20}
_TAGGER = PROJECT.parent / "tagger"


def _of(result):
    return {**result.tables, "skipped": result.skipped}


def _uses():
    return pd.DataFrame(
        {"text": f"{'the ' * n}[[{word}]]", "period": n % 2, "change_graded": place / 5}
        for place, word in enumerate(["big", "fish", "lake", "net", "out"])
        for n in range(6)
    )


def _patched(probed=False):
    rows = [(f"a [[{word}]]", f"a [[{word}s]]", "is", "are") for word in ("net", "lake", "fish")]
    pairs = pd.DataFrame(rows, columns=["base", "source", "base_answer", "source_answer"])
    probe = (
        {"probe": PROJECT.parent / "patch-probe/number.safetensors", "draws": 2} if probed else {}
    )
    return _of(polyseme.patch(pairs, "models/writer", store="store", **probe))


def _checked():
    found = polyseme.check("items.csv", _ONE)
    return {name: getattr(found, name) for name in ("rows", "duplicates", "skipped")}


#: What no saved run gives. A new study adds a line.
RUNS = {
    "idioms of two models": lambda: _of(polyseme.idioms("items.csv", _TWO, **_QUICK)),
    "probe of two models": lambda: _of(
        polyseme.probe("train.csv", _TWO, label="label", folds=2, strengths=1, **_QUICK)
    ),
    "probe with permutations": lambda: _of(
        polyseme.probe(
            "train.csv", _ONE, label="label", folds=2, strengths=1, permutations=2, **_QUICK
        )
    ),
    "senses of two models": lambda: _of(
        polyseme.senses("semcor", _TWO, wordnet="wordnet", tasks="supersense", l2=0.1, **_QUICK)
    ),
    "senses with a tagger": lambda: _of(
        polyseme.senses(
            "semcor",
            _ONE,
            wordnet="wordnet",
            gloss_model=_ONE,
            save_tagger="t",
            probes=False,
            store="store",
        )
    ),
    "tag": lambda: _of(
        polyseme.tag(
            _TAGGER / "uses.csv",
            tagger=_TAGGER / "senses.tagger",
            gold=_TAGGER / "uses.key",
            store="store",
        )
    ),
    "meanings of two models": lambda: _of(
        polyseme.meanings("items.csv", _TWO, sense="usage", **_FEW)
    ),
    "meanings that are found": lambda: _of(polyseme.meanings("items.csv", _ONE, **_FEW)),
    "relatedness of ratings": lambda: _of(
        polyseme.relatedness("rated.csv", _TWO, rating=["first", "second"], **_FEW)
    ),
    "relatedness of labels": lambda: _of(
        polyseme.relatedness("rated.csv", _ONE, rating="label", **_FEW)
    ),
    "change": lambda: _of(polyseme.change(_uses(), _ONE, **_FEW)),
    "surprisal": lambda: _of(
        polyseme.surprisal(
            "items.csv", "models/writer", by="usage", group="expression", store="store"
        )
    ),
    "probe of numbers": lambda: _of(
        polyseme.probe(_uses(), _ONE, label="change_graded", folds=2, strengths=1, **_QUICK)
    ),
    "probe in parts": lambda: _of(
        polyseme.probe(
            "items.csv", _ONE, label="usage", by="expression", folds=2, strengths=1, **_QUICK
        )
    ),
    "minimal pairs": lambda: _of(
        polyseme.minimal_pairs(
            "pairs.csv", "models/writer", columns=("sentence1", "sentence2"), store="store"
        )
    ),
    "substitutes": lambda: _of(
        polyseme.substitutes("items.csv", "models/writer", sense="usage", top=2, store="store")
    ),
    "patch": _patched,
    "patch with a probe": lambda: _patched(probed=True),
    "check": _checked,
    "functions": lambda: {
        "embed": polyseme.embed("items.csv", _ONE, store="store").rows,
        "apply_probe": polyseme.apply_probe("usage.safetensors", "items.csv", store="store"),
        "classify": polyseme.classify(next(Path("store/checkpoints").iterdir()), "items.csv"),
        "generate": polyseme.generate("Bees", "models/writer", max_new_tokens=2),
        "grid": polyseme.grid("grid.yaml", "grid", check=True, store="store").cells,
    },
}


@contextmanager
def in_the_project():
    with tempfile.TemporaryDirectory() as home, chdir(shutil.copytree(PROJECT, f"{home}/project")):
        yield


def rerun(name):
    assert main(["rerun", f"results/{name}", "--store", "store", "--out", f"again/{name}"]) == 0
    return polyseme.load_result(f"again/{name}")


def columns(run, tables):
    return {f"{run}/{name}": list(table.columns) for name, table in tables.items()}


def lost(run, tables):
    tables = _of(tables) if isinstance(tables, polyseme.Result) else tables
    promised = {s: c for s, c in snapshot.read("tables").items() if s.startswith(f"{run}/")}
    assert promised, f"the tables of {run} are not recorded: run python -m tests.guards"
    return snapshot.lost(promised, columns(run, tables).__getitem__)


def found():
    with in_the_project(), rpcs.servers() as call:
        runs = {name: _of(rerun(name)) for name in SAVED}
        runs |= {name: run() for name, run in RUNS.items()}
        for method, request in rpcs.requests().items():
            runs[method] = released_client.tables(rpcs.ask(call, method, request))
    return {name: own for run in runs for name, own in columns(run, runs[run]).items()}
