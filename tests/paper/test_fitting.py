"""Figures that were made with no thought for a paper, as a released plug-in's were."""

import io
import pickle
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure

import polyseme
from polyseme.results import Result, skipped_table
from polyseme_flows.compare.figures import heat_maps
from polyseme_flows.report.figures import style
from polyseme_flows.report.labels import faults, labels
from polyseme_flows.report.layout import panels
from polyseme_flows.report.page import Page
from polyseme_flows.report.phrases import short_names

COMPARED = Path(__file__).parents[1] / "formats" / "v1" / "compare"


def result_of(report):
    return Result("own", "Found.", {}, skipped_table([]), [], "study:own", {}, report)


def drawing(draw):
    def report(result):
        page = Page(result, "Own")
        page.figure("own", draw, "Caption")
        return page

    return result_of(report)


def words(figure):
    return [" ".join(text.get_text().split()) for text in labels(figure)]


def crowded():
    figure = Figure(figsize=(10, 3))
    axes = figure.subplots()
    for number in range(5):
        axes.plot(range(12), np.arange(12) * 1000.5, label=f"a long name for curve {number}")
    axes.set_xticks(range(12), [f"category {n}" for n in range(12)], size=5)
    axes.set(title="A title that is far too long to stand over a panel in one column", ylabel="$y")
    figure.legend(loc="outside right upper", ncols=5)
    return figure


def test_a_wide_figure_with_small_text_is_made_to_fit_and_loses_no_word(caplog):
    figure = drawing(crowded).figure()
    assert (figure.get_figwidth(), caplog.messages) == (3.03, [])
    assert {*crowded().axes[0].get_legend_handles_labels()[1], "category 11", "$y"} < {
        *words(figure)
    }
    assert crowded().axes[0].get_title() in words(figure)
    assert min(text.get_fontsize() for text in labels(figure)) == 8


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda figure: figure.text(0.5, 0.5, "tiny", size=7), "'tiny' is below 8 points"),
        (lambda figure: figure.text(0.97, 0.5, "edge"), "'edge' is cut off"),
        (lambda figure: [figure.text(0.5, 0.5, own) for own in "ab"], "'a' overlaps 'b'"),
        (lambda figure: figure.set_figheight(10), "it is over 9 inches tall"),
    ],
)
def test_each_kind_of_fault_is_found(spoil, fault):
    figure = Figure(figsize=(3, 2))
    spoil(figure)
    assert faults(figure) == [fault]


def test_what_cannot_fit_or_has_no_glyph_is_announced(caplog):
    def draw():
        figure, (axes,) = panels()
        axes.text(0.5, 0.5, "意味")
        axes.text(0.5, 0.5, "other")
        return figure

    drawing(draw).figure()
    assert "needs more width or fewer parts: '意味' overlaps 'other'" in caplog.messages[0]
    assert "lacks 意味" in caplog.messages[1]


def test_panels_wrap_at_a_column_and_say_a_shared_axis_once():
    def draw():
        figure, row = panels(3)
        for axes in row:
            axes.set(xlabel="Layer", ylabel="Score")
        return figure

    for width, shape, said in (("column", (3, 1), (1, 3)), ("page", (1, 3), (1, 1))):
        figure = drawing(draw).figure(width=width)
        assert figure.axes[0].get_gridspec().get_geometry() == shape
        assert (words(figure).count("Layer"), words(figure).count("Score")) == said


@pytest.mark.parametrize(
    ("second", "keys"),
    [("money", ["money"]), ("limb", ["bank: money", "arm: limb"])],
)
def test_the_panels_legends_become_one_that_confuses_no_two_marks(second, keys):
    def draw():
        figure, row = panels(2)
        for axes, word, sense in zip(row, ("bank", "arm"), ("money", second), strict=True):
            axes.scatter([0], [0], label=sense)
            axes.set_title(word)
            axes.legend()
        return figure

    (legend,) = drawing(draw).figure().legends
    assert [text.get_text() for text in legend.get_texts()] == keys


def test_only_what_is_asked_for_is_drawn_and_at_once(tmp_path):
    drawn = []

    def report(result):
        page = Page(result, "Own")
        for name in "ab":
            page.figure(name, lambda: drawn.append(name) or panels()[0], "")  # noqa: B023
        return page

    result = result_of(report)
    result.figure()
    result.figure("b")
    result.methods()
    result.save(tmp_path)
    assert drawn == ["a", "b", "a", "b"]
    with pytest.raises(polyseme.InputError, match="no figure 'c': it has a and b"):
        result.figure("c")


def test_the_user_can_change_copy_and_save_it_without_type_3_fonts():
    figure = pickle.loads(pickle.dumps(polyseme.load_result(COMPARED).figure("cka")))
    figure.axes[0].set_title("Mine")
    figure.savefig(pdf := io.BytesIO(), format="pdf")
    assert b"/FontFile2" in pdf.getvalue()
    assert b"/Type3" not in pdf.getvalue()


def test_a_long_name_is_not_clipped_in_the_report_s_own_heat_map():
    table = polyseme.load_result(COMPARED).tables["similarity"]
    table = table.assign(model_a="paraphrase-multilingual-MiniLM-L12-v2")
    with style():
        figure = heat_maps(table, short_names([*table["model_a"], *table["model_b"]]), "cka")
        figure.draw_without_rendering()
        assert faults(figure) == []
