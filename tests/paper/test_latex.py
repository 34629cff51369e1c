"""Tables, the methods paragraph, and the command that writes them."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import polyseme
from polyseme.cli.main import main
from polyseme.results.paper import Sheet, on_sheet
from polyseme_flows.report.citations import cited
from polyseme_flows.report.phrases import short_names

COMPARED = Path(__file__).parents[1] / "formats" / "v1" / "compare"
SIGNS = [r"\input{x}", "50% & $5", "#1 a_b", "[1] *", "*star", "<a|b>", "x--y", "Łódź", "ρ ≤ 1"]


@pytest.fixture(scope="module")
def result():
    return polyseme.load_result(COMPARED)


def test_an_interval_stands_with_its_figure_and_one_model_in_the_caption(result):
    table = pd.DataFrame(
        {
            "model": "google-bert/bert-base-uncased",
            "layer": [0, 12],
            "gain": [-0.0449, 0.25],
            "low": [-0.1, np.nan],
            "high": [-0.0001, np.nan],
            "p_holm": [0.00001, 0.04],
        }
    )
    latex = result.latex(table, caption="Gains.")
    assert "Layer & Gain & p holm" in latex
    assert r"0 & $-$0.045 {[}$-$.100, .000] & $<$0.001 \\" in latex
    assert r"12 & 0.250 & 0.040 \\" in latex
    assert r"\caption{Gains. Model: bert-base. Brackets hold 95\% intervals.}" in latex


def test_a_chosen_column_brings_its_interval(result):
    row = result.tables["geometry"].iloc[6]
    latex = result.latex("geometry", "page", columns=["layer", "top_components"])
    assert latex.startswith(r"\begin{table*}")
    bounds = (f"{row[f'top_components_{end}']:.3f}"[1:] for end in ("low", "high"))
    assert f"6 & {row['top_components']:.3f} {{[}}{', '.join(bounds)}]" in latex


@pytest.mark.slow
@pytest.mark.parametrize("font", ["", r"\usepackage[T1]{fontenc}\usepackage{times}"])
def test_any_text_prints_as_it_is_and_any_table_fits(result, tmp_path, compiled, font):
    signs = SIGNS if font else ["plain"]
    long = pd.DataFrame(
        {"word": ["W" * 60, "short"], "sentence": ["many words " * 30, "x"], "score": [1.5, 2.5]}
    )
    tables = [
        result.latex(pd.DataFrame({"a_b%": signs}), caption="100% {mine}" if font else ""),
        result.latex(long),
        result.latex(result.tables["geometry"]),
        result.latex("similarity", "page"),
    ]
    (tmp_path / "paper.tex").write_text(
        r"\documentclass[twocolumn]{article}\usepackage{booktabs}"
        r"\usepackage[textwidth=6.3in,textheight=9.7in,columnsep=0.24in]{geometry}"
        rf"{font}\begin{{document}}{''.join(tables)}\end{{document}}",
        "utf-8",
    )
    text = compiled(tmp_path, cites=False)
    assert all(own in text for own in signs[:7])
    assert text.count("W") == 60 + text.count("Word") + text.count("Width")
    for table, column in (("geometry", "top_components"), ("similarity", "rsa")):
        assert all(f"{value:.3f}" in text for value in result.tables[table][column])


def test_the_methods_follow_the_settings(result):
    text = result.methods().text
    assert text.startswith(
        "We used openai-community/gpt2 (Radford et al., 2019) at version 607a30d783"
    )
    assert "the mean over its subword tokens, at layers 0 to 12" in text
    assert "standardised" not in text
    options = result.settings["options"] | {"standardise": True, "group": "doc_id"}
    settings = result.settings | {"options": options, "reading": {"where": ["n > 3"]}}
    signature = result.signature.replace(":mean", ":last").replace("openai-community", "/home/me")
    other = replace(result, settings=settings, signature=signature).methods()
    assert other.text.startswith("We used gpt2 at version")
    assert "last subword token" in other.text
    assert r"rows where n $>$ 3. We standardised each dimension over" in other.latex
    assert r"or one doc\_id together" in other.latex
    assert "timkey2021" in other.bibtex
    assert "radford2019" not in other.bibtex


def test_a_plug_in_cites_its_own_works_and_a_user_s_brackets_stay():
    own = '@book{sch,\n author = {Hinrich Sch{\\"u}tze},\n year = 1998}'
    text, latex, bibtex = cited("As [@sch; @holm1979] on [@me].", own)
    assert text == "As (Schütze, 1998; Holm, 1979) on [@me]."
    assert latex == r"As \citep{sch,holm1979} on {[}@me]."
    assert bibtex.startswith(own)


@pytest.mark.parametrize(
    ("models", "names"),
    [
        (["google-bert/bert-base-uncased", "gpt2"], ["bert-base", "gpt2"]),
        (["bert-base-uncased", "bert-base-cased"], ["bert-base-uncased", "bert-base-cased"]),
        (["MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"], ["DeBERTa-v3-base-mnli"]),
        (["/data/runs/a/final", "/data/runs/b/final"], ["a/final", "b/final"]),
    ],
)
def test_names_are_as_short_as_keeps_them_apart(models, names):
    with on_sheet(Sheet()):
        assert list(short_names(models).values()) == names


@pytest.mark.slow
def test_the_command_writes_a_paper_that_compiles(tmp_path, run, compiled):
    saved = shutil.copytree(COMPARED, tmp_path / "saved")
    assert main(["paper", str(saved), "--name", "gpt2=GPT_2"]) == 0
    text = compiled(saved / "paper")
    assert all(own in text for own in ("Layer of GPT_2", "Model a: GPT_2", "Kornblith"))
    assert "Type 3" not in run(saved / "paper", "pdffonts", "paper.pdf")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda own: own.figure(width="wide"), "a width is column, page, or 2.5 to 20 inches"),
        (lambda own: own.figure(names={"bert": "B"}), "bert is no model of this result"),
        (lambda own: own.latex("cka"), "no table 'cka': it has matched, geometry"),
        (lambda own: own.latex(columns=["ckaa"]), "no column 'ckaa'"),
        (lambda own: own.latex(pd.DataFrame({"n": range(501)})), "at most 500 rows"),
        (lambda own: own.save_paper(COMPARED), "holds a result"),
    ],
)
def test_a_mistake_is_named(result, call, message):
    with pytest.raises(polyseme.InputError, match=message):
        call(result)


def test_the_user_s_own_files_are_left_alone(tmp_path):
    result = polyseme.load_result(COMPARED.parent / "project" / "results" / "embed")
    for _ in range(2):
        result.save_paper(tmp_path / "ours")
    (tmp_path / "references.bib").write_text("mine")
    with pytest.raises(polyseme.InputError, match=r"references\.bib is not polyseme's"):
        result.save_paper(tmp_path)
    assert [path.read_text() for path in tmp_path.glob("*.*")] == ["mine"]
