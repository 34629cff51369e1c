"""The study on tiny models, against plain transformers."""

from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from transformers import AutoModelForMaskedLM, AutoTokenizer

import polyseme
from polyseme.errors import InputError

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("undrawn")]

USES = pd.DataFrame(
    [
        ("The [[seal]] ate my fish.", "animal"),
        ("We broke the [[seal]] of the letter.", "stamp"),
        ("A [[pheasant]] flew off.", "bird"),
        ("She fed a [[seal]] in town.", "animal"),
        ("He [[gave]] it [[up]].", "quit"),
        ("It bore a red [[seal]].", "stamp"),
        ("That [[seal]] again!", ""),
        ("My [[seal]] costs <b>$5</b>.", "animal"),
    ],
    columns=["text", "sense"],
)
USABLE = [0, 1, 2, 3, 5, 6, 7]


@pytest.fixture(scope="module")
def result(language_model, tmp_path_factory):
    store = tmp_path_factory.mktemp("store")
    return polyseme.substitutes(USES, language_model("roberta"), top=4, store=store)


def test_whole_words_with_their_case_variants_added_up(result, language_model):
    tokenizer = AutoTokenizer.from_pretrained(language_model("roberta"))
    model = AutoModelForMaskedLM.from_pretrained(language_model("roberta"))
    spelt = tokenizer.batch_decode([[n] for n in range(len(tokenizer))])
    words = {
        n: own[1:].lower() for n, own in enumerate(spelt) if own[0] == " " and own[1:].isalpha()
    }
    table = result.tables["substitutes"]
    for row in USABLE[:3]:
        before, _, rest = USES["text"][row].partition(" [[")
        ids = tokenizer(f"{before}<m>{rest.partition(']]')[2]}", return_tensors="pt").input_ids
        found = model(ids).logits[ids == tokenizer.mask_token_id][0].softmax(0).tolist()
        sums = Counter()
        for number, word in words.items():
            sums[word] += found[number]
        own = table[table["row"] == row]
        assert list(own["rank"]) == [1, 2, 3, 4]
        listed = dict(zip(own["word"].str.lower(), own["probability"], strict=True))
        assert listed == pytest.approx(dict(sums.most_common(4)), rel=1e-3)


def test_rows_keep_their_order_and_columns_and_what_is_missing_is_said(result):
    uses = result.tables["uses"]
    assert list(uses["row"]) == USABLE
    assert list(uses["text"]) == list(USES["text"][USABLE])
    assert list(result.tables["substitutes"]["sense"][::4]) == list(USES["sense"][USABLE])
    assert list(result.skipped["row"]) == [4]
    assert "several tokens are missing" in result.finding
    assert "left" not in result.finding
    assert [own for own in result.warnings if "1 of 7 targets have several tokens" in own]
    assert [own for own in result.warnings if "it has one sense: 'pheasant'" in own]
    assert result.tables["words"][["word", "n"]].to_numpy().tolist() == [["seal", 5]]


def test_each_senses_typical_substitutes(result):
    listed = result.tables["substitutes"].query("target == 'seal' and sense != ''")
    wide = listed.assign(word=listed["word"].str.lower()).pivot_table(
        "probability", ["sense", "row"], "word", fill_value=0
    )
    stamp, animal = wide.loc["stamp"], wide.loc["animal"]
    found = result.tables["typical"].query("word == 'seal' and sense == 'stamp'")
    order = list(found["substitute"].str.lower())
    assert set(order) == set(stamp.columns[stamp.any()])
    assert list(found["probability"]) == pytest.approx(list(stamp.mean()[order]))
    assert list(found["elsewhere"]) == pytest.approx(list(animal.mean()[order]))
    assert list(found["share"]) == pytest.approx(list((stamp > 0).mean()[order]))
    assert (found["probability"] - found["elsewhere"]).is_monotonic_decreasing


def test_a_causal_model_sees_only_the_left_and_that_is_said(tmp_path):
    texts = ["The [[seal]] ate my fish.", "The [[seal]] of the king."]
    found = polyseme.substitutes(texts, "distilbert/distilgpt2", top=3)
    first, second = (own["probability"] for _, own in found.tables["substitutes"].groupby("row"))
    assert list(first) == list(second) != []
    assert "sees only the text to the left" in found.finding
    assert [own for own in found.warnings if "for 2 of 2 targets is under three words" in own]
    assert "words" not in found.tables
    assert "sees only the text to the left" in found.save(tmp_path).read_text()


def test_a_model_that_would_end_no_word_is_warned_of(language_model):
    found = polyseme.substitutes(USES, language_model("gpt2"), top=1)
    assert [own for own in found.warnings if "would go on spelling" in own]


def test_a_model_with_no_word_to_offer_has_empty_lists(tmp_path):
    """Its tokens are single bytes, so none begins with a space."""
    model = Path(__file__).parents[1] / "formats" / "v1" / "project" / "models" / "writer"
    found = polyseme.substitutes(USES, model)
    assert found.tables["substitutes"].empty
    assert [own for own in found.warnings if "no whole word of one token for 7 of 7" in own]
    assert found.tables["words"]["p"][0] > 0.05
    found.save(tmp_path)


def test_senses_that_cannot_be_tested_still_get_their_lists(language_model, tmp_path):
    found = polyseme.substitutes(USES[:2], language_model("roberta"))
    assert [own for own in found.warnings if own.startswith("the senses are not tested")]
    assert set(found.tables["typical"]["sense"]) == {"animal", "stamp"}
    found.save(tmp_path)


def test_the_report_shows_sentences_as_text(result, tmp_path):
    assert "costs &lt;b&gt;$5&lt;/b&gt;." in result.save(tmp_path).read_text()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"top": 0}, "--top"),
        ({"sense": "meaning"}, "no label column"),
        ({"mask_token": True}, "mask"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(InputError, match=cause):
        polyseme.substitutes(USES, "absent/model", **options)


def test_a_real_model_sometimes_restores_the_word_itself(shared_data):
    file = shared_data / "coarsewsd" / "crane" / "test.data.txt"
    found = polyseme.substitutes(file, "google-bert/bert-base-uncased", where="row < 16")
    uses, listed = found.tables["uses"], found.tables["substitutes"]
    itself = listed[listed["word"] == listed["target"]].set_index("row")["rank"]
    assert uses.set_index("row")["target_rank"].dropna().to_dict() == itself.to_dict() != {}
    assert found.tables["summary"]["target_listed"][0] == len(itself) / 16
