"""The figures of the aspect study."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from polyseme_flows.report.figures import CONTROL, colour, layer_axis
from polyseme_flows.report.layout import panels
from polyseme_flows.report.legends import legend_below, line_key, ring, ring_key
from polyseme_flows.steps.tables import Tables, of

#: From each model and method to the name that it is shown by. The order decides the colours.
RunNames = Mapping[tuple[str, str], str]

BASELINES = {
    "majority": "majority class",
    "lookup": "lookup by verb",
    "bag_of_words": "bag of words",
    "cnn": "text CNN",
}
_LOSS_POINTS = 40


def of_run(table: pd.DataFrame, run: tuple[str, str]) -> pd.DataFrame:
    return of(table, model=run[0], method=run[1])


def accuracies(tables: Tables, names: RunNames) -> Figure:
    """A panel for each test set, and a line for each classifier and baseline."""
    lines = [(of_run(tables["aspect"], run), colour(n)) for n, run in enumerate(names)]
    lines += [(of(tables["baselines"], method=name), CONTROL) for name in BASELINES]
    tests = list(tables["overlap"]["test_set"])
    size = (max(2.5, 5 / len(tests)), 3)
    figure, grid = panels(len(tests), size=size, least=1.0, lines=len(lines), sharey=True)
    for axes, test in zip(grid, tests, strict=True):
        for place, (rows, own) in enumerate(lines):
            row = of(rows, test_set=test).iloc[0]
            axes.hlines(place, row["low"], row["high"], color=own)
            axes.plot(row["accuracy"], place, "X" if row["collapsed"] else "o", color=own)
            beside = axes.get_yaxis_transform()
            axes.text(1.03, place, f"{row['accuracy']:.2f}", va="center", transform=beside)
        axes.set(title=f"{test[:30]} ({row['n']:,})", xlabel="Accuracy")
        axes.grid(axis="x", color="#e8e8e8")
        # The values belong to the panel on their left.
        axes.spines["left"].set_visible(False)
        axes.spines["right"].set_visible(True)
        axes.tick_params(left=False)
    grid[0].set_yticks(range(len(lines)), [*names.values(), *BASELINES.values()])
    grid[0].set_ylim(len(lines) - 0.5, -0.5)
    return figure


def probe_curves(layers: pd.DataFrame, curve: pd.DataFrame, names: RunNames) -> Figure:
    figure, (by_layer, by_size) = panels(2)
    for number, (run, name) in enumerate(names.items()):
        rows, own = of_run(layers, run).drop_duplicates("layer"), colour(number)
        if len(rows):
            by_layer.plot(
                rows["layer"], rows["validation_accuracy"], "o-", color=own, ms=3.5, label=name
            )
            chosen = rows[rows["chosen"]]
            ring(by_layer, chosen["layer"], chosen["validation_accuracy"], own)
            sizes = of_run(curve, run).groupby("n_train").mean(numeric_only=True)
            _train_and_validation(by_size, sizes, own)
    layer_axis(by_layer)
    by_layer.set(title="By layer", ylabel="Validation accuracy")
    by_size.set(title="At the chosen layer", xlabel="Training rows", ylabel="Accuracy")
    return _with_legend(figure)


def tuning_curves(steps: pd.DataFrame, epochs: pd.DataFrame, names: RunNames) -> Figure:
    figure, (loss, accuracy) = panels(2)
    for number, (run, name) in enumerate(names.items()):
        own = colour(number)
        for nth, (seed, rows) in enumerate(of_run(epochs, run).groupby("seed")):
            taken = of_run(of(steps, seed=seed), run)[["epoch", "loss"]]
            smooth = taken.groupby(np.arange(len(taken)) * _LOSS_POINTS // len(taken)).mean()
            loss.plot(smooth["epoch"], smooth["loss"], "--", color=own, lw=1)
            label = None if nth else name
            loss.plot(rows["epoch"], rows["validation_loss"], "o-", color=own, ms=3.5, label=label)
            _train_and_validation(accuracy, rows.set_index("epoch"), own)
            chosen = rows[rows["chosen"]]
            ring(accuracy, chosen["epoch"], chosen["validation_accuracy"], own)
    loss.set(title="Loss", xlabel="Epoch", ylabel="Cross-entropy (nats a row)")
    accuracy.set(title="Accuracy", xlabel="Epoch", ylabel="Accuracy")
    accuracy.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    return _with_legend(figure)


def _train_and_validation(axes: Axes, rows: pd.DataFrame, color: str) -> None:
    axes.plot(rows.index, rows["train_accuracy"], ".--", color=color, lw=1)
    axes.plot(rows.index, rows["validation_accuracy"], "o-", color=color, ms=3.5)


def _with_legend(figure: Figure) -> Figure:
    validation = Line2D([], [], color=CONTROL, marker="o", ms=3.5, label="validation rows")
    keys = validation, line_key("training rows", "--"), ring_key("chosen")
    return legend_below(figure, figure.axes[0], *keys, columns=5)
