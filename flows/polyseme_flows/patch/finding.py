"""What the study of patching found, in words."""

from collections.abc import Iterator
from itertools import groupby

import pandas as pd

from polyseme.corpus import place
from polyseme.readers.rows import first_and_count
from polyseme_flows.patch.tables import LAST_ALONE
from polyseme_flows.report.phrases import aside, interval, listed, short_names
from polyseme_flows.steps.aligning import FLAG_MEANINGS
from polyseme_flows.steps.tables import Row, Tables, of

ALPHA = 0.05
SITE_NAMES = {"target": "the target", "last": "the last position"}


def state_finding(tables: Tables) -> str:
    lines = []
    for model, name in short_names(tables["whole"]["model"]).items():
        own = {table: of(rows, model=model) for table, rows in tables.items()}
        (whole,) = own["whole"].to_dict("records")
        line = (
            f"With {name}, the source text moves the log odds toward its answer by "
            f"{_nats(whole, 'whole', _count(whole['n']))}."
        )
        lines.append(" ".join([line, *(_of_probe(own) if "probe" in own else _of_map(own))]))
    return "\n".join(lines)


def _of_map(tables: Tables) -> Iterator[str]:
    effects = tables["effects"]
    if effects["share"].isna().all():
        yield "That cannot be told from no effect, so no layer has a share of it."
        return
    for site, name in SITE_NAMES.items():
        rows = of(effects, site=site)
        best = rows.nlargest(1, "share").iloc[0]
        if len(half := rows[rows["share"] >= 0.5]):
            said = f"carries at least half of that at {_layers(half)}"
        else:
            said = f"carries at most {best['share']:.0%} of that, at layer {best['layer']}"
        if len(passed := rows[rows["p"] < ALPHA]):
            said += f", and does more than both controls at {_layers(passed)}"
        elif rows["p"].notna().any():
            said += ", and is not shown to do more than its controls"
        yield f"The state at {name} {said}."


def _of_probe(tables: Tables) -> Iterator[str]:
    (probe,) = tables["probe"].to_dict("records")
    rank, effects = probe["rank"], tables["effects"]
    subspace = "direction" if rank == 1 else f"subspace of rank {rank}"
    # A probe is fitted on targets, so those lead unless nothing there can reach the answer.
    site = "target" if of(effects, site="target")["state"].item() else "last"
    patch, removal = (
        of(tables[t], site=site).to_dict("records")[0] for t in ("effects", "removal")
    )
    yield (
        f"Patching only the {probe['label']} probe's {subspace}, at {SITE_NAMES[site]} in layer "
        f"{probe['layer']}, gives {_nats(patch)}, against {patch['state']:.2f} for the whole state "
        f"there. {probe['draws']} random ones of the same size give {_draws(patch)}."
    )
    yield f"Removing it gives {_nats(removal)}, and removing those {_draws(removal)}."
    passed = [own["p"] < ALPHA for own in (patch, removal)]
    if tables["pairs"]["fitted"].all():
        yield "But the probe was fitted on these very targets, so this shows little."
    elif all(passed):
        yield f"So the model's answer depends on that {subspace}."
    elif any(passed):
        yield f"Only {'the patch' if passed[0] else 'the removal'} does more than random ones."
    else:
        yield "So it is not shown that the model uses it for this answer."


def cautions(tables: Tables) -> Iterator[str]:
    for whole in tables["whole"].to_dict("records"):
        model = whole["model"]
        pairs = of(tables["pairs"], model=model)
        if len(alone := pairs[pairs["patched"] == LAST_ALONE]):
            yield (
                f"with {model}, the targets differ in their number of tokens, so only the last is "
                f"patched: {_where(alone)}"
            )
        for flag, meaning in FLAG_MEANINGS.items():
            if len(flagged := pairs[pairs["flags"].str.contains(flag)]):
                yield f"with {model}, {_count(len(flagged))} of {len(pairs):,} had {meaning}"
        if whole["high"] < 0:
            yield f"{model} favours each text's answer more after the other text. Are they swapped?"
        if pd.isna(whole["low"]):
            yield (
                "there are no intervals or tests: they need pairs that differ, with no more than "
                "three quarters of them linked by shared texts or --group"
            )
    if "probe" in tables:
        yield from _probe_cautions(tables)


def _probe_cautions(tables: Tables) -> Iterator[str]:
    (probe,), pairs = tables["probe"].to_dict("records"), tables["pairs"]
    if not probe["rows_known"]:
        yield (
            "the probe's file does not say what it was fitted on, so make sure that it was other "
            "sentences, or save it again"
        )
    elif pairs["fitted"].all():
        yield "the probe was fitted on a target of every pair. Fit it on other sentences"
    elif len(fitted := pairs[pairs["fitted"]]):
        yield f"the means leave out pairs that the probe was fitted on: {_where(fitted)}"
    if tables["effects"]["p"].count() / (probe["draws"] + 1) >= ALPHA:
        yield f"with {probe['draws']} random subspaces, p cannot fall below {ALPHA}: raise --draws"


def _nats(row: Row, column: str = "effect", *notes: str) -> str:
    return f"{row[column]:.2f} nats{aside(interval(row['low'], row['high'], '.2f'), *notes)}"


def _draws(row: Row) -> str:
    test: str = "" if pd.isna(row["p"]) else f"p = {row['p']:.2g}"
    return f"{row['random']:.2f} on average and {row['random_most']:.2f} at most{aside(test)}"


def _layers(some: pd.DataFrame) -> str:
    """As in "layers 0 to 3 and 7". A run has no gap, not even of layers that were not patched."""
    numbered = enumerate(some["layer"])
    runs = [[n for _, n in run] for _, run in groupby(numbered, lambda own: own[1] - own[0])]
    parts = [part for run in runs for part in ([f"{run[0]} to {run[-1]}"] if run[2:] else run)]
    return f"layer{'s' * (len(some) > 1)} {listed(parts)}"


def _count(pairs: int) -> str:
    return f"{pairs:,} pair{'s' * (pairs != 1)}"


def _where(pairs: pd.DataFrame) -> str:
    return first_and_count(place(*pairs[["row", "line"]].iloc[0]), len(pairs))
