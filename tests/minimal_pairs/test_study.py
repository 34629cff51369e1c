"""The study on tiny models, against plain transformers."""

import pandas as pd
import pytest
from transformers import AutoTokenizer

import polyseme
from polyseme.cli.main import main
from polyseme.errors import InputError
from tests.support.browser import opened
from tests.support.heads import Plain, save_language_model

pytestmark = pytest.mark.slow

PAIRS = pd.DataFrame(
    [
        ("agreement", "The pheasants are here.", "The pheasants is here."),
        ("anaphor", "Susan saw herself.", "Susan saw axolotls."),
        ("agreement", "A dog barks.", "A dogs bark at it."),
        ("anaphor", "He left", "He  left"),
        ("agreement", "Costs of $5 <b>rise</b>.", "Costs of $5 <b>rises</b>."),
        ("anaphor", "", "Nothing to compare."),
    ],
    columns=["paradigm", "good", "bad"],
).assign(model="mine")


def log_p(plain, text):
    encoded = plain.tokenizer(text, add_special_tokens=False)
    ids, words = encoded.input_ids, encoded.word_ids()
    rest = [[n for n in range(at, len(ids)) if words[n] == word] for at, word in enumerate(words)]
    return sum(plain.predict(ids, at, hidden)[ids[at]] for at, hidden in enumerate(rest))


@pytest.fixture(scope="module")
def models(language_model):
    return [language_model("gpt2"), language_model("bert", "wordpiece")]


@pytest.fixture(scope="module")
def result(models, tmp_path_factory):
    return polyseme.minimal_pairs(PAIRS, models, store=tmp_path_factory.mktemp("store"))


@pytest.mark.parametrize("causal", [True, False])
def test_scores_and_accuracies(causal, models, result):
    model, usable = models[not causal], PAIRS[:5]
    plain, texts = Plain(model), [*usable["good"], *usable["bad"], " herself", " axolotls"]
    scores = [log_p(plain, text) for text in texts]
    pairs = result.tables["pairs"].query("model == @model")
    assert [*pairs["log_p_good"], *pairs["log_p_bad"]] == pytest.approx(scores[:10], abs=1e-3)
    assert pairs["margin_words_alone"].iloc[1] == pytest.approx(scores[10] - scores[11], abs=1e-3)

    right = pd.Series(scores[:5]) > pd.Series(scores[5:10])
    accuracy = result.tables["accuracy"].query("model == @model").set_index("paradigm")
    assert accuracy["accuracy"].to_dict() == right.groupby(usable["paradigm"]).mean().to_dict()
    assert accuracy["ties"].to_dict() == {"agreement": 0, "anaphor": 0 if causal else 0.5}
    assert accuracy["unequal_length"]["anaphor"] == (1 if causal else 0.5)


def test_rows_keep_their_order_and_columns_and_what_is_odd_is_said(result):
    pairs = result.tables["pairs"]
    assert list(pairs["row"]) == [0, 1, 2, 3, 4] * 2
    assert set(pairs["input_model"]) == {"mine"}
    assert list(result.skipped["row"]) == [5]
    assert [warning for warning in result.warnings if "row 3 score the same" in warning]
    assert "on the same pairs" in result.finding


def test_a_pair_that_one_model_cannot_score_is_kept_from_all(models, tiny_bert, tmp_path):
    """BERT's own tokenizer drops a soft hyphen, and so has no token for a text of one."""
    tokenizer = AutoTokenizer.from_pretrained(tiny_bert)
    dropping = save_language_model(tmp_path, "bert", vocab_size=len(tokenizer))
    tokenizer.save_pretrained(dropping)
    pairs = pd.DataFrame(
        {"good": ["It is.", "\xad", "We\xa0go."], "bad": ["It be.", "a", "We gos."]}
    )
    found = polyseme.minimal_pairs(pairs, [models[0], dropping])
    assert list(found.tables["pairs"]["row"]) == [0, 2] * 2
    assert list(found.skipped["row"]) == [1]
    assert [warning for warning in found.warnings if "row 2 differ in unusual spaces" in warning]
    with pytest.raises(InputError, match="row 1"):
        polyseme.minimal_pairs(pairs, dropping, strict=True)


def test_a_sentence_always_has_its_start_token(result, capsys):
    """Nothing would predict its first token, so no pair could be scored without one."""
    assert "given a start token" in result.methods().text
    with pytest.raises(SystemExit):
        main(["minimal-pairs", "pairs.csv", "--no-start-token"])
    assert "unrecognized arguments: --no-start-token" in capsys.readouterr().err


def test_the_report_shows_sentences_as_text(result, tmp_path):
    result.tables["pairs"]["right"] = False
    with opened(result.save(tmp_path)) as page:
        assert "Costs of $5 <b>rise</b>." in page.inner_text("body")
        assert page.locator("figure img").count() == 2


def test_a_real_model_on_blimp(shared_data):
    found = polyseme.minimal_pairs(
        shared_data / "blimp", "distilbert/distilgpt2", where="pairID < 10"
    )
    accuracy = found.tables["accuracy"].set_index("paradigm")["accuracy"]
    assert accuracy["anaphor_number_agreement"] == 1
    assert found.tables["overall"]["gain_low"][0] > 0
