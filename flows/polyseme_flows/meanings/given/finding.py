"""The result in a few sentences for each model."""

from polyseme.readers.rows import quoted
from polyseme_flows.report.phrases import aside, interval, points, short_names
from polyseme_flows.steps.tables import Row, Tables, of


def state_finding(tables: Tables, tested: bool) -> str:
    names = short_names(tables["summary"]["model"])
    lines = [
        _sentences(row, names[row["model"]], tables, tested)
        for row in tables["summary"].to_dict("records")
    ]
    lines += [
        f"{names[row['model']]} against {names[row['minus_model']]}: "
        f"{points(row['difference'], row['low'], row['high'])}."
        for row in tables["differences"].to_dict("records")
    ]
    return "\n".join(lines)


def _sentences(row: Row, name: str, tables: Tables, tested: bool) -> str:
    words = of(tables["words"], model=row["model"], note="")
    first, last = words["layer"].min(), words["layer"].max()
    layers = f"layer {first}" if first == last else f"layers {first} to {last}"
    if len(words) == 1:
        what, where = quoted(words["word"].iloc[0]), f"It does best at {layers}"
        verdict = "That beats" if row["n_significant"] else "That is not shown to beat"
        verdict += f" shuffled senses (p = {words['p'].iloc[0]:.2g})"
    else:
        what, where = f"{len(words):,} words, averaged over words", f"The words do best at {layers}"
        verdict = (
            f"It beats shuffled senses for {row['n_significant']:,} of the {len(words):,} words "
            "(p < 0.05, corrected for their number)"
        )
        if behind := int((words["gain"] <= 0).sum()):
            verdict += f", and for {behind:,} it does no better than those baselines"
    if len(of(tables["layers"], model=row["model"])) == 1:
        where = f"That is at {layers}"
    suspects = int(of(tables["predictions"], model=row["model"])["suspect"].sum())
    doubts = "1 use looks" if suspects == 1 else f"{suspects:,} uses look"
    return (
        f"{name} gives the right sense to {row['accuracy']:.1%}"
        f"{aside(interval(row['low'], row['high'], '.1%'))} of {row['n']:,} "
        f"{'test' if tested else 'held-out'} uses of {what}, against {row['baseline']:.1%} for the "
        f"most frequent sense and {row['form_baseline']:.1%} from the word's form alone. "
        f"{verdict}. {where}" + f", and {doubts} mislabelled" * bool(suspects) + "."
    )
