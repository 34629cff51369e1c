"""The grid, its tables and its report, with effects that are planted."""

import json

import pytest

import polyseme
from polyseme.errors import InputError, ModelError
from polyseme_flows.paraphrase import ParaphraseSettings
from polyseme_flows.paraphrase.distances import self_bleu
from polyseme_flows.paraphrase.grid import plan_grid
from polyseme_flows.steps.wording import levenshtein
from tests.paraphrase.scripted import _CHECK, Scripted
from tests.support.browser import opened

# No two are near copies, which would count as one.
STATEMENTS = [
    f"The {what} beside the old mill."
    for what in (
        "oak grows very tall",
        "barn has lost its roof",
        "<b> stands quite alone",
        "well ran dry last summer",
        "children play every evening",
        "river bends sharply north",
    )
]
QUESTIONS = [
    "Where is the wheel of the old mill?",
    "Who painted the old mill green?",
    "When did the old mill stop working?",
]
HARD, RUDE = STATEMENTS[1], "bloody"
PROMPT = {
    "instruction": "Do it.",
    "request": "1) {source}",
    "answer": "2) {paraphrase}",
    "examples": {"kind": [["a", "b"]] * 4, "rude": [[RUDE, "b"]] * 4},
}


def write(sentence, prompt, decoding):
    """Heavy decoding breaks a free answer and changes more. Examples change less."""
    if decoding == "heavy" and not prompt.continued:
        return [None, sentence]
    text = sentence.replace("old", RUDE if RUDE in str(prompt.examples) else "aged")
    text = text.replace("mill", "windmill") if len(prompt.examples) < 4 else text
    return [text.replace("the", "that very") if decoding == "heavy" else text, sentence]


class Lookup:
    def __init__(self, value):
        self.get = lambda text, default: value(text)


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grid")
    (folder / "prompt.json").write_text(json.dumps(PROMPT))
    for name, lines in (("statements", STATEMENTS), ("questions", QUESTIONS)):
        (folder / f"{name}.txt").write_text("\n".join(lines))
    generator = Scripted(
        write,
        scores=Lookup(lambda text: -3.0 if "barn" in text else 9.0),
        toxicities=Lookup(lambda text: 0.4 * (RUDE in text)),
    )
    files = (folder / "statements.txt", folder / "questions.txt")
    return generator.run(
        *files, grid=True, prompt_file=str(folder / "prompt.json"), toxicity_model="classifier"
    )


def test_the_papers_prompt_gives_its_thirty_configurations(shared_data):
    file = str(shared_data / "paraphrase" / "paper_prompt.json")
    grid = plan_grid(ParaphraseSettings(("a",), grid=True, prompt_file=file))
    assert (len(grid.prompts), list(grid.decodings)) == (10, ["none", "light", "heavy"])
    shown = {style.prompt: prompt for style, prompt in grid.prompts.items()}
    assert [len(prompt.examples) for prompt in shown.values()] == [0] * 2 + [1] * 4 + [4] * 4
    assert shown["1 vulgar free"].examples[0].first.startswith("I stepped")
    assert [shown[f"0 {start}"].continued for start in ("free", "continued")] == [False, True]


def test_an_axis_that_is_given_is_not_widened():
    grid = plan_grid(ParaphraseSettings(("a",), grid=True, examples=(1,), decodings=("none",)))
    assert [style.prompt for style in grid.prompts] == ["1 standard free", "1 standard continued"]
    assert list(grid.decodings) == ["none"]


def test_each_configuration_is_measured_on_its_best_beam(result):
    table = result.tables["configurations"].set_index(["prompt", "decoding"])
    assert len(table) == 30
    assert set(result.tables["candidates"]["rank"]) == {1}
    broken, row = table.loc["0 free", "heavy"], table.loc["4 kind continued", "none"]
    assert (broken["format_rate"], broken["n_formatted"]) == (0, 0)
    assert broken[["meaning_preserved", "levenshtein"]].isna().all()
    distances = [levenshtein(s, s.replace("old", "aged")) for s in STATEMENTS + QUESTIONS]
    assert row["levenshtein"] == pytest.approx(sum(distances) / 9)
    assert (row["n"], row["format_rate"], row["meaning_preserved"]) == (9, 1, 8 / 9)
    for measure in ("meaning_preserved", "levenshtein", "jaccard"):
        assert row[f"{measure}_low"] < row[measure] < row[f"{measure}_high"]


def test_by_corpus_with_self_bleu_before_and_after(result):
    table = result.tables["by_corpus"].set_index(["corpus", "prompt", "decoding"])
    row = table.loc["questions", "4 kind continued", "none"]
    after = self_bleu(QUESTIONS + [question.replace("old", "aged") for question in QUESTIONS])
    assert (len(table), row["n"], row["meaning_preserved"]) == (60, 3, 1)
    assert row["self_bleu_before"] == pytest.approx(sum(self_bleu(QUESTIONS)) / 3)
    assert row["self_bleu_after"] == pytest.approx(sum(after) / 6)


def test_the_planted_effects_are_found(result):
    effects = result.tables["effects"]
    assert list(effects["verdict"][effects["measure"] != "jaccard"]) == ["holds"] * 4
    assert list(effects["difference"][:2]) == pytest.approx([1 / 3, -1 / 2])


def test_an_effect_can_be_reversed_or_unclear():
    def contrary(sentence, prompt, decoding):
        return write(sentence, prompt, "none" if decoding == "heavy" else "heavy")

    found = Scripted(contrary).run(STATEMENTS + QUESTIONS, decodings=("none", "heavy"))
    assert list(found.tables["effects"]["verdict"][:2]) == ["unclear", "reversed"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "corpus", [STATEMENTS[:2], [f"In {n} we saw the old mill by the lake." for n in range(20)]]
)
def test_few_sentences_or_near_copies_get_no_verdict(corpus, tmp_path):
    found = Scripted(write).run(corpus, decodings=("none", "heavy"))
    assert set(found.tables["effects"]["verdict"]) == {"too few sentences"}
    assert "is no verdict" in found.save(tmp_path).read_text()
    assert "nan" not in found.finding


def test_the_finding_quotes_the_half_that_did_not_choose(result):
    row = result.tables["choice"].iloc[0]
    assert (row["n_choosing"], row["n"]) == (4, 5)
    assert f"other 5 it gave a kept paraphrase for {row['kept_rate']:.0%} (95%" in result.finding


def test_failures_and_toxicity_by_example_set(result):
    worst = result.tables["failures"].iloc[0]
    assert (worst["source"], worst["line"], worst["rejected"]) == (HARD, 2, 30)
    assert worst["reasons"] == "meaning (25), format (5)"
    toxicity = result.tables["toxicity"].set_index("example_set")["toxicity"]
    assert dict(toxicity) == pytest.approx({"none": 0, "kind": 0, "rude": 0.4})


def test_the_report_goes_from_a_configuration_to_its_sentences(result, tmp_path):
    report = result.save(tmp_path)
    assert (tmp_path / "figures" / "meaning_against_diversity.pdf").exists()
    assert polyseme.load_result(tmp_path).save(tmp_path / "again").read_text() == report.read_text()
    with opened(report) as page:
        menus = page.locator("#browser select")
        menus.nth(0).select_option("SmolLM2-360M-Instruct, 4 kind continued, none")
        assert page.locator("#browser tbody tr").count() == 9
        assert "The <b> stands" in page.locator("#browser tbody").inner_text()
        menus.nth(1).select_option("rejected")
        assert "its roof beside the aged mill." in page.locator("#browser tbody").inner_text()
        assert page.locator("#browser tbody tr").count() == 1


def test_a_judge_that_always_says_yes_is_not_trusted():
    generator = Scripted(write, check=dict.fromkeys(_CHECK, 2.0))
    with pytest.raises(ModelError, match=r"accepted 12 of 12 .* refused 0 of 12"):
        generator.run(STATEMENTS)
    assert "failed its check" in generator.run(STATEMENTS, trust_judge=True).warnings[0]


def test_empty_lines_are_listed(tmp_path):
    (tmp_path / "lines.txt").write_text(f"\n{STATEMENTS[0]}\n \n{STATEMENTS[1]}\n")
    found = Scripted(write).run(tmp_path / "lines.txt")
    assert list(found.tables["failures"]["line"].sort_values()) == [2, 4]
    assert found.skipped[["line", "reason"]].to_numpy().tolist() == [
        [1, "the line is empty"],
        [3, "the line is empty"],
    ]
    with pytest.raises(InputError, match=r"lines\.txt, line 1: the line is empty"):
        Scripted(write).run(tmp_path / "lines.txt", reading=polyseme.ReadOptions(strict=True))


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        ("{\n,}", {}, "line 2: it is not JSON"),
        ([], {}, "a JSON object"),
        ({"instruction": "a", "request": "{source}"}, {}, "lacks its 'answer'"),
        (PROMPT | {"request": "{text}"}, {}, r"prompt\.json.*must hold \{source\} once"),
        (PROMPT | {"example": {}}, {}, "has no 'example'"),
        (PROMPT | {"examples": {"kind": [["a"]]}}, {}, r"examples\.kind\.0"),
        (PROMPT | {"format_version": 2}, {}, "format version 2"),
        (PROMPT, {"example_sets": ("vulgar",)}, "no example set 'vulgar'. It has kind, rude"),
        (PROMPT, {"examples": (5,)}, "0 to 4 examples, not 5"),
        (PROMPT, {"language": "english"}, "not a known language code"),
    ],
)
def test_a_bad_prompt_is_one_message(tmp_path, content, settings, message):
    path = tmp_path / "prompt.json"
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    with pytest.raises(InputError, match=message):
        Scripted(write).run(STATEMENTS, prompt_file=str(path), **settings)
