"""A seeded part of the calibration benchmark, and that the benchmark can fail."""

import numpy as np
import pytest
from scipy.stats import binom

from benchmarks.calibration import cells
from benchmarks.calibration.running import (
    LEAST_COVERAGE,
    MOST_FALSE_POSITIVES,
    REPEATS,
    calibrate,
    measure,
    studies,
)
from polyseme_flows.study import STUDIES

RUNS = 60
QUICK = {
    f"{study}: {cell.design}": cell
    for study, own in studies().items()
    for cell in own
    if cell.quick
}


@pytest.mark.slow
@pytest.mark.parametrize("name", QUICK)
def test_no_figure_misses_its_bar_by_more_than_so_few_runs_explain(name):
    table = measure(QUICK[name], range(RUNS), seed=0).dropna(subset="rate")
    assert len(table)
    most = binom.ppf(0.995, RUNS, [1 - LEAST_COVERAGE, MOST_FALSE_POSITIVES]) / RUNS
    faults = {"coverage": 1 - table["rate"] > most[0], "false positives": table["rate"] > most[1]}
    for kind, fault in faults.items():
        assert list(table.loc[fault & (table["measure"] == kind), "statistic"]) == []


def test_every_study_with_statistics_has_a_quick_cell():
    assert set(STUDIES) - {name.partition(":")[0].replace("_", "-") for name in QUICK} == {"embed"}


def test_what_is_too_narrow_too_eager_or_too_wide_misses_and_is_run_again():
    def simulate(rng):
        value = rng.normal()
        yield cells.Interval("right", value - 1.96, value + 1.96, 0, wilson=3.92)
        yield cells.Interval("narrow", value - 1.5, value + 1.5, 0)
        yield cells.Interval("wide", value - 3, value + 3, 0, wilson=3.92)
        yield cells.Interval("refused", np.nan, np.nan, 0)
        yield cells.Test("eager", abs(value) > 1.5, null=True)

    table = calibrate(cells.Cell("normal", simulate), 500, seed=0).set_index("statistic")
    assert list(table.index[table["missed"]]) == ["narrow", "wide", "eager"]
    assert (table["runs"] == REPEATS).all()
    assert table["rate"]["right"] == pytest.approx(0.95, abs=0.015)
    assert table["refused"]["refused"] == 1
