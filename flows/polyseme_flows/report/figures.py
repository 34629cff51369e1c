"""One look for all figures, drawn without pyplot so that no window or global state is involved."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from polyseme_flows.report.characters import legible
from polyseme_flows.report.phrases import Names
from polyseme_flows.steps.tables import of

#: Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
CONTROL = "#666666"

_STYLE: dict[Any, Any] = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "figure.constrained_layout.use": True,
    "font.size": 9,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    # Text stays text, so that the browser supplies the scripts that our font lacks.
    "svg.fonttype": "none",
    "svg.hashsalt": "polyseme",
    # Labels are users' words, in which a dollar sign is a dollar sign.
    "text.parse_math": False,
}

#: The least size of a paper's text, in points.
SMALLEST = 8

_PAPER: dict[Any, Any] = {
    **dict.fromkeys(["font.size", "axes.titlesize", "axes.labelsize"], SMALLEST),
    **dict.fromkeys(["xtick.labelsize", "ytick.labelsize", "legend.fontsize"], SMALLEST),
    **dict.fromkeys(["xtick.major.size", "ytick.major.size"], 2.5),
    **dict.fromkeys(["xtick.major.pad", "ytick.major.pad"], 2),
    "axes.labelpad": 3,
    "axes.titlepad": 4,
    "figure.titlesize": 9,
    "legend.borderaxespad": 0.2,
    "legend.borderpad": 0.1,
    "legend.columnspacing": 0.9,
    "legend.handlelength": 1.9,
    "legend.handletextpad": 0.45,
    "legend.labelspacing": 0.3,
    "lines.linewidth": 1.2,
    "ps.fonttype": 42,
    # Cropping would change the width, and hinting would make text longer than it is in a PDF.
    "savefig.bbox": None,
    "text.hinting": "no_hinting",
}


@contextmanager
def style(*, paper: bool = False) -> Iterator[None]:
    with mpl.rc_context(_STYLE | _PAPER if paper else _STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def each_model(table: pd.DataFrame, names: Names) -> Iterator[tuple[pd.DataFrame, str, str]]:
    """Its rows, its name and its colour."""
    for number, (model, name) in enumerate(names.items()):
        yield of(table, model=model), name, colour(number)


def layer_axis(axes: Axes) -> None:
    axes.set_xlabel("Layer")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.grid(axis="y", color="#e8e8e8")


def curve(axes: Axes, rows: pd.DataFrame, column: str, label: str, color: str) -> None:
    """A column by layer, in the band from ``COLUMN_low`` to ``_high``, or ``low`` to ``high``."""
    own = f"{column}_" * (f"{column}_low" in rows)
    low, high = rows.reindex(columns=[f"{own}low", f"{own}high"]).to_numpy(float).T
    axes.plot(rows["layer"], rows[column], "o-", color=color, markersize=3.5, label=label)
    if len(rows) == 1:
        axes.vlines(rows["layer"], low, high, color=color)
    axes.fill_between(rows["layer"], low, high, color=color, alpha=0.16, lw=0)


def encode(figure: Figure, kind: str) -> bytes:
    """As ``svg`` or ``pdf``, without a date, so that equal results give equal files."""
    buffer = io.BytesIO()
    figure.savefig(
        buffer, format=kind, metadata={"Date" if kind == "svg" else "CreationDate": None}
    )
    return legible(buffer.getvalue().decode()).encode() if kind == "svg" else buffer.getvalue()
