"""The rules, the threshold, the second judge and the language, as the studies apply them."""

import pandas as pd
import pytest

from polyseme.errors import InputError, ModelError
from polyseme.requests.generator import DEFAULT_JUDGE, MULTILINGUAL_JUDGE, SECOND_DEFAULT_JUDGE
from polyseme_flows import judge, paraphrase, reword
from tests.paraphrase.scripted import _CHECK, Scripted

SOURCE = "Ann sold 3 boats to Bo."
TEXTS = ["Ann sold 4 boats to Bo.", "Bo sold 3 boats to Ann.", "Ann sold Bo 3 ships."]
WEAK, DOUBTED = "Ann sold 3 ships to Bo.", "Ann sold 3 vessels to Bo."
FRENCH = ("Le chat boit de l'eau tous les matins.", "Chaque matin, le chat boit de l'eau.")
FINNISH = ("Kissa juo vettä joka aamu keittiössä.", "Joka aamu kissa juo keittiössä vettä.")
GERMAN = ("Die Katze trinkt jeden Morgen Wasser.", "Jeden Morgen trinkt die Katze Wasser.")


def scripted(*texts, **more):
    return Scripted(lambda *_: texts, {WEAK: 0.7}, second={DOUBTED: -2}, **more)


def judged(generator, source, *texts, **settings):
    pairs = pd.DataFrame({"sentence1": source, "sentence2": texts, "label": 0})
    return judge.STUDY.run_on(judge.JudgeSettings(pairs, **settings), generator.services)


def test_each_rejection_has_its_reason_in_paraphrase():
    generator = scripted(*TEXTS, WEAK, DOUBTED)
    table = generator.run([SOURCE], second_judge="second").tables["candidates"]
    assert table[["status", "reason", "detail"]].to_numpy().tolist() == [
        ["rejected", "number", "3 is lost"],
        ["rejected", "roles", "Ann and Bo change places"],
        ["kept", "", ""],
        ["review", "meaning", ""],
        ["rejected", "second judge", "its score is -2.00"],
    ]
    assert set(generator.run([SOURCE], fact_check=False).tables["candidates"]["status"]) == {"kept"}


def test_each_rejection_has_its_reason_in_judge():
    result = judged(scripted(), SOURCE, *TEXTS, WEAK, DOUBTED, second_judge="second")
    table, row = result.tables["judgements"], result.tables["summary"].iloc[0]
    assert list(table["reason"]) == ["number", "roles", "", "meaning", "second judge"]
    assert list(table["is_paraphrase"]) == list(table["reason"] == "")
    assert (row["accuracy"], row["judge_alone_accuracy"]) == (0.8, 0)
    assert "second_judge:second" in result.signature
    assert ", with the rules for facts and second, calls 20% of 5 pairs" in result.finding
    assert "an accuracy of 0.80 (0.00 by its own score alone" in result.finding
    assert (
        judged(scripted(), SOURCE, WEAK, judge_threshold=0.6).tables["judgements"]["reason"][0]
        == ""
    )


@pytest.mark.parametrize(
    ("settings", "reason"),
    [({}, "second judge"), ({"second_judge": "none"}, ""), ({"fact_check": False}, "")],
)
def test_a_verdict_has_a_second_judge_by_default(settings, reason):
    assert (
        judged(scripted(), SOURCE, DOUBTED, **settings).tables["judgements"]["reason"][0] == reason
    )


def test_a_server_without_the_default_second_judge_still_judges():
    class Lacking(Scripted):
        def judge(self, request, on_progress=None):
            if request.model == SECOND_DEFAULT_JUDGE:
                raise ModelError("it is not allowed here")
            return super().judge(request)

    result = judged(Lacking(), SOURCE, DOUBTED)
    assert result.tables["judgements"]["is_paraphrase"].all()
    assert "no second judge" in result.warnings[0]
    assert "second_judge" not in result.signature
    assert ", with the rules for facts, calls" in result.finding
    with pytest.raises(ModelError, match="not allowed"):
        judged(Lacking(), SOURCE, DOUBTED, second_judge=SECOND_DEFAULT_JUDGE)


def test_what_is_kept_must_pass_a_higher_threshold_than_a_verdict():
    generator = Scripted(lambda *_: [WEAK], {WEAK: 3.0})
    assert judged(generator, SOURCE, WEAK).tables["judgements"]["is_paraphrase"].all()
    assert list(generator.run([SOURCE]).tables["candidates"]["status"]) == ["review"]


def test_the_default_judges_threshold_is_not_anothers():
    result = judged(scripted(), SOURCE, WEAK, models=(DEFAULT_JUDGE, "other"))
    assert list(result.tables["judgements"]["is_paraphrase"]) == [False, True]


@pytest.mark.parametrize("package", [judge, paraphrase, reword])
def test_a_run_from_before_the_rules_is_run_again_without_them(package):
    given = {"pairs": "p.csv", "corpora": ["s.txt"], "corpus": "c.csv", "label": "y"}
    fields = package.STUDY.settings.__dataclass_fields__
    old = package.STUDY.read_settings({n: v for n, v in given.items() if n in fields}, "run.json")
    assert not any(getattr(old, name, 0) for name in ("fact_check", "openings", "offer"))


def test_french_has_its_own_prompt_judge_and_check():
    generator = scripted(FRENCH[1])
    result = generator.run([FRENCH[0]])
    assert list(result.tables["paraphrases"]["paraphrase"]) == [FRENCH[1]]
    assert (generator.judges, result.warnings) == ({MULTILINGUAL_JUDGE}, [])
    assert "en français" in generator.asked[-1].prompts[0].instruction
    assert result.tables["judge_check"]["sentence1"][0].startswith("Le facteur")


def test_a_judge_that_passes_only_in_english_is_not_trusted_in_french():
    english = dict(list(_CHECK.items())[:24])
    with pytest.raises(ModelError, match="failed its check"):
        scripted(FRENCH[1], check=english).run([FRENCH[0]], judge_model="other")


def test_each_file_has_the_judge_of_its_language():
    table = scripted(TEXTS[2], FRENCH[1]).run([SOURCE], [FRENCH[0]]).tables["criteria"]
    assert list(table["model"]) == [DEFAULT_JUDGE, MULTILINGUAL_JUDGE]


@pytest.mark.parametrize(
    ("pair", "settings", "warning"),
    [
        (FINNISH, {}, f"{MULTILINGUAL_JUDGE} was not trained on the language 'fi'"),
        (FRENCH, {"fact_check": False}, f"{DEFAULT_JUDGE} was not trained on the language 'fr'"),
        (GERMAN, {"models": ("other",)}, "other is checked only in English"),
        (GERMAN, {}, "compared only in English and French, and not in the language 'de'"),
    ],
)
def test_a_language_that_is_not_known_is_a_warning(pair, settings, warning):
    assert warning in "\n".join(judged(scripted(), *pair, **settings).warnings)


@pytest.mark.parametrize(
    "settings", [{"judge_threshold": -1}, {"judge_threshold": float("nan")}, {"offer": -1}]
)
def test_a_bad_setting_is_refused(settings):
    with pytest.raises(InputError, match="must be 0 or more"):
        scripted().run([SOURCE], **settings)
