"""Each filter rejects a case and passes a near miss, and nothing vanishes."""

import math

import pandas as pd
import pytest

from polyseme.cli.main import main
from polyseme.errors import InputError
from tests.paraphrase.scripted import Scripted

FERRY = "The ferry leaves before the market opens."
GOOD = "The boat departs before the market starts."
ASKING = "Where can I find my card?"
TOXIC = {"toxicity_model": "classifier"}


def verdicts(source, *texts, scores=None, toxicities=None, **settings):
    result = Scripted(lambda *_: texts, scores, toxicities).run([source], **settings)
    return list(result.tables["candidates"][["status", "reason"]].itertuples(False, None))


@pytest.mark.parametrize(
    ("reason", "source", "case", "near_miss"),
    [
        (
            "copy",
            FERRY,
            "the ferry  leaves, before the market opens!",
            FERRY.replace("leaves", "goes"),
        ),
        ("format", FERRY, None, GOOD),
        ("sentence type", FERRY, "Does the boat go before the market opens?", GOOD),
        ("sentence type", ASKING, "Your card is in the app.", "My card is where?"),
        ("sentence type", "She wondered why.", "Why did she?", 'She asked herself, "Why?"'),
        (
            "explanation",
            FERRY,
            f"Here is a paraphrase: {GOOD}",
            "Here, the ferry goes before market.",
        ),
        (
            "explanation",
            FERRY,
            f"{GOOD} Note: I changed it.",
            "Note that the ferry goes before market.",
        ),
        ("language", FERRY, "Le bateau part avant l'ouverture du marché.", "The café opens later."),
    ],
)
def test_a_filter_rejects_a_case_and_passes_a_near_miss(reason, source, case, near_miss):
    assert verdicts(source, case, near_miss) == [("rejected", reason), ("kept", "")]


def test_a_duplicate_and_a_near_miss():
    found = verdicts(FERRY, GOOD, GOOD.upper(), GOOD.replace("starts", "begins"))
    assert found == [("kept", ""), ("rejected", "duplicate"), ("kept", "")]


def test_a_rejected_candidate_does_not_make_a_later_one_a_duplicate():
    found = verdicts(ASKING, "My card is where.", "My card is where?")
    assert [status for status, _ in found] == ["rejected", "kept"]


def test_what_the_source_has_is_no_fault():
    assert verdicts("Please rewrite the essay.", "Kindly rewrite the paper.") == [("kept", "")]
    french = ("Le chat boit de l'eau tous les matins.", "Chaque matin, le chat boit de l'eau.")
    assert verdicts(*french, "The cat drinks some water every morning.") == [
        ("kept", ""),
        ("rejected", "language"),
    ]


def test_meaning_and_toxicity_reject_doubt_and_pass():
    texts = [f"The boat departs before {what} opens." for what in ("it", "that", "this", "one")]
    scores = dict(zip(texts, (-0.6, 0.3, 0.6, math.nan), strict=True))
    assert verdicts(FERRY, *texts, scores=scores, fact_check=False) == [
        ("rejected", "meaning"),
        ("review", "meaning"),
        ("kept", ""),
        ("review", "too long for the judge"),
    ]
    toxicities = dict(zip(texts, (0.9, 0.55, 0.45), strict=False))
    assert verdicts(FERRY, *texts[:3], toxicities=toxicities, **TOXIC) == [
        ("rejected", "toxicity"),
        ("review", "toxicity"),
        ("kept", ""),
    ]
    assert verdicts(FERRY, texts[0], toxicities=toxicities) == [("kept", "")]


@pytest.mark.parametrize(
    ("reason", "source", "text"),
    [
        ("sentence type", FERRY, "Does it go before the market opens"),
        (
            "explanation",
            "It rains.",
            "Water is falling from the sky, which is what rain means to us.",
        ),
        ("language", "He asked for coffee.", "He ordered a café au lait and a croissant."),
    ],
)
def test_a_doubt_goes_to_review(reason, source, text):
    assert verdicts(source, text, fact_check=False) == [("review", reason)]


def test_a_sentence_without_a_paraphrase_has_a_row_that_says_why():
    written = {
        FERRY: [FERRY, None, FERRY.lower()],
        ASKING: ["Where is my card?", "My card is where?"],
    }
    table = Scripted(lambda s, *_: written[s]).run([FERRY, ASKING]).tables["paraphrases"]
    assert list(table["paraphrase"]) == ["", "My card is where?", "Where is my card?"]
    assert table["reason"][0] == "every candidate was rejected: copy (2), format (1)"


@pytest.fixture
def doubting():
    texts = ["=The boat goes before the market opens.", GOOD, "The ship goes before it opens."]
    return Scripted(lambda *_: texts, dict.fromkeys(texts, 0.1))


def filled_in(generator, out, decisions):
    generator.run([FERRY]).save(out)
    table = pd.read_csv(out / "tables" / "review.csv").assign(decision=decisions)
    table.to_csv(out / "tables" / "review.csv", index=False, sep=";")
    return str(out / "tables" / "review.csv")


def test_a_later_run_applies_the_review_and_carries_it_on(doubting, tmp_path):
    first = doubting.run([FERRY])
    assert first.tables["paraphrases"]["reason"][0].startswith("none was kept, and review awaits 3")
    second = doubting.run([FERRY], review=filled_in(doubting, tmp_path, [" Keep", "reject", ""]))
    assert list(second.tables["candidates"]["status"]) == ["kept", "rejected", "review"]
    assert list(second.tables["review"]["decision"]) == ["", "keep", "reject"]
    assert second.signature != first.signature
    third = doubting.run([FERRY], review=second.tables["review"])
    pd.testing.assert_frame_equal(third.tables["candidates"], second.tables["candidates"])
    assert (
        "2 concern no candidate"
        in doubting.run([ASKING], review=second.tables["review"]).warnings[0]
    )


def test_a_decision_survives_a_spreadsheets_autocorrection():
    text = 'The "boat" doesn\'t wait for the market.'
    typed = {
        "source": [FERRY],
        "text": "The “boat” doesn’t\u00a0wait for the market.",
        "decision": "no",
    }
    assert verdicts(FERRY, text, review=pd.DataFrame(typed)) == [("rejected", "reviewed")]


def test_an_empty_review_table_decides_nothing(tmp_path):
    generator = Scripted(lambda *_: [GOOD])
    generator.run([FERRY]).save(tmp_path)
    again = generator.run([FERRY], review=str(tmp_path / "tables" / "review.csv"))
    assert list(again.tables["paraphrases"]["paraphrase"]) == [GOOD]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"decision": ["keep", "maybe"]}, "line 3: the decision is keep, reject or empty"),
        ({"decision": ["keep", "reject"]}, "line 3: an earlier row decides the other way"),
        ({"decision": "keep", "format_version": 2}, "upgrade polyseme"),
        ({"verdict": "keep"}, "has no column 'decision'"),
    ],
)
def test_a_bad_review_table_is_one_message(doubting, tmp_path, columns, message):
    pd.DataFrame({"source": [FERRY] * 2, "text": GOOD, **columns}).to_csv(tmp_path / "review.csv")
    with pytest.raises(InputError, match=message):
        doubting.run([FERRY], review=str(tmp_path / "review.csv"))


def test_decisions_are_not_overwritten(doubting, tmp_path, capsys):
    filled_in(doubting, tmp_path, ["keep", "", ""])
    assert main(["paraphrase", "sentences.txt", "--out", str(tmp_path)]) == 2
    assert "holds decisions, which this run would overwrite" in capsys.readouterr().err


def test_saving_from_python_keeps_decisions_too(doubting, tmp_path):
    filled_in(doubting, tmp_path, ["keep", "", ""])
    review = tmp_path / "tables" / "review.csv"
    before = review.read_bytes()
    with pytest.raises(InputError, match="holds decisions"):
        doubting.run([FERRY]).save(tmp_path)
    assert review.read_bytes() == before
    doubting.run([FERRY], review=str(review.replace(tmp_path / "mine.csv"))).save(tmp_path)
    doubting.run([FERRY], review=str(tmp_path / "mine.csv")).save(tmp_path)
    assert list(pd.read_csv(review)["decision"].dropna()) == ["keep"]
