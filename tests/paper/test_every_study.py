"""Every registered study, from its saved results in tests/formats. A new study adds one there."""

import json
import re
from functools import cache
from itertools import combinations
from pathlib import Path

import pytest
from matplotlib.text import Text
from matplotlib.transforms import Bbox

import polyseme
from polyseme.results.paper import Sheet, on_sheet
from polyseme_flows.report.figures import style
from polyseme_flows.report.labels import faults
from polyseme_flows.study import STUDIES

pytestmark = pytest.mark.slow

SAVED = sorted((Path(__file__).parents[1] / "formats").rglob("run.json"))
INCHES = {"column": 3.03, "page": 6.3}
PREAMBLE = r"""\documentclass[11pt,a4paper,twocolumn]{article}
\usepackage[textwidth=6.3in,textheight=9.7in,columnsep=0.24in]{geometry}
\usepackage[T1]{fontenc}\usepackage{times,booktabs,graphicx,natbib}\sloppy\extrafloats{50}\begin{document}
"""


@cache
def samples(study):
    """Each with the names of the figures that it was saved with. The plain ones come first."""
    runs = {path: json.loads(path.read_bytes()) for path in SAVED}
    found = [
        (polyseme.load_result(path), [Path(name).stem for name in run["figures"]])
        for path, run in runs.items()
        if run["study"] == study and "|model:" in run["signature"]
    ]
    assert found, f"tests/formats has no saved result of {study}"
    return sorted(found, key=lambda own: ("parts" in own[0].tables, -len(own[1])))


@cache
def figures(study, width):
    """A result's figures are drawn unless an earlier one had all its figures and tables."""
    drawn, seen = [], set()
    for result, names in samples(study):
        if not seen >= (parts := {*names, *result.tables}):
            drawn += result.figures(width).items()
            seen |= parts
    return drawn


def paper_of(result):
    with on_sheet(Sheet()):
        return result.render(result).paper()


@pytest.fixture(scope="module", autouse=True)
def _forgotten():
    yield
    figures.cache_clear()


@pytest.mark.parametrize("width", INCHES)
@pytest.mark.parametrize("study", STUDIES)
def test_each_figure_has_its_width_and_every_label_can_be_read(study, width):
    for name, figure in figures(study, width):
        assert figure.get_figwidth() == INCHES[width], name
        assert min(text.get_fontsize() for text in figure.findobj(Text) if text.get_text()) >= 8
        with style(paper=True):
            assert faults(figure) == [], name


@pytest.mark.parametrize("study", STUDIES)
def test_the_methods_name_the_model_and_say_what_the_study_did(study):
    for result, _ in samples(study):
        text, latex, bibtex = result.methods()
        assert text.startswith("We used ")
        assert "[@" not in text
        assert not re.search(r"\b(nan|None)\b", text)
        cited = {key for keys in re.findall(r"\\citep\{(.*?)\}", latex) for key in keys.split(",")}
        assert cited == set(re.findall(r"^@\w+\{(.*),", bibtex, re.MULTILINE))
        assert paper_of(result).sentences
        assert paper_of(result).tables


def test_a_figure_a_table_and_the_methods_of_each_compile_in_two_columns(tmp_path, run, compiled):
    body, entries = [], set()
    for study in STUDIES:
        result, _ = samples(study)[0]
        methods = result.methods()
        entries |= set(methods.bibtex.strip().split("\n\n"))
        body += [methods.latex, result.latex(width="page")]
        body += [own.latex(name) for own, _ in samples(study) for name in paper_of(own).tables]
        for _, figure in figures(study, "column")[:1]:
            figure.savefig(tmp_path / f"{study}.pdf")
            assert_poppler_reads_each_word_apart(run, tmp_path, f"{study}.pdf")
            body.append(rf"\begin{{figure}}\includegraphics{{{study}.pdf}}\end{{figure}}")
        body.append(r"\clearpage")
    ending = r"\bibliographystyle{plainnat}\bibliography{references}\end{document}"
    (tmp_path / "paper.tex").write_text("\n\n".join([PREAMBLE, *body, ending]), "utf-8")
    (tmp_path / "references.bib").write_text("\n".join(entries), "utf-8")
    text = compiled(tmp_path)
    assert text.count("We used") >= len(STUDIES)
    assert f"Table {2 * len(STUDIES)}:" in text


def assert_poppler_reads_each_word_apart(run, folder, pdf):
    fonts = run(folder, "pdffonts", pdf).splitlines()[2:]
    assert fonts
    assert all("TrueType" in font and font.split()[-5] == "yes" for font in fonts), fonts
    page = run(folder, "pdftotext", "-bbox", pdf, "-")
    width, height = map(float, re.search(r'<page width="(.*?)" height="(.*?)"', page).groups())
    assert width == pytest.approx(3.03 * 72)
    corners = re.findall(r'<word xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)"', page)
    # Poppler's boxes reach beyond the letters, to the font's whole height.
    words = [Bbox.from_extents(*map(float, word)).padded(-1) for word in corners]
    assert all(min(word.min) > 0 and word.x1 < width and word.y1 < height for word in words), pdf
    assert not any(one.overlaps(other) for one, other in combinations(words, 2)), pdf
