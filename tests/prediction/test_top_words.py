"""The likeliest whole words, against plain transformers."""

from collections import Counter

import numpy as np
import pytest

from polyseme.requests.prediction import TopWords
from polyseme_embedder.prediction import top_words
from tests.support.heads import Plain, marked


def expected_words(plain, ids, at, spelling):
    """By word, likeliest first: its likeliest variant's id and spelling, and their sum."""
    probabilities, sums, best = np.exp(plain.predict(ids, at)), Counter(), {}
    for id_ in np.argsort(-probabilities).tolist():
        if id_ > 3 and (word := spelling(id_)).isalpha():
            sums[word.lower()] += probabilities[id_]
            best.setdefault(word.lower(), (id_, word))
    assert len(best) < sum(spelling(n).isalpha() for n in range(4, len(probabilities)))
    return [(*best[word], total) for word, total in sums.most_common()]


def assert_listed(words, expected):
    assert list(words["word"]) == [word for _, word, _ in expected]
    assert list(words["rank"]) == list(range(1, len(expected) + 1))
    np.testing.assert_allclose(words["probability"], [p for *_, p in expected], rtol=1e-3)


def spelling_of(plain, spaced):
    def spell(id_):
        text = plain.tokenizer.decode([id_])
        return text.removeprefix(" ") if text.startswith(" ") == spaced else ""

    return spell


@pytest.mark.parametrize(
    ("family", "text"),
    [("bert", "The [[pheasant]] swam."), ("roberta", "A [[big fish]]."), ("roberta", "[[It]] is")],
)
def test_one_mask_stands_for_the_whole_target(ask, language_model, family, text):
    model = (
        language_model(family, style="wordpiece") if family == "bert" else language_model(family)
    )
    plain, example = Plain(model), marked(text)
    ids, own = plain.encode(example)
    pieces = plain.tokenizer.convert_ids_to_tokens
    spelling = pieces if family == "bert" else spelling_of(plain, own[0] > 0)
    expected = expected_words(plain, ids[: own[0] + 1] + ids[own[-1] + 1 :], own[0], spelling)
    found = ask(TopWords, model, [example], top=40)
    assert_listed(found["words"], expected[:40])
    assert found["targets"]["word_mass"][0] == pytest.approx(sum(p for *_, p in expected), 1e-3)
    assert found["targets"]["n_tokens"][0] == len(own)


@pytest.mark.parametrize("frame", ["[[{}]] is here.", 'He said "[[{}]]" and left.'])
def test_an_unknown_target_has_the_words_that_a_known_one_has(ask, language_model, frame):
    examples = [marked(frame.format(target)) for target in ("seal", "😀", ".")]
    found = ask(TopWords, language_model("bert", style="wordpiece"), examples)
    known, *others = (list(own) for _, own in found["words"].groupby("example")["word"])
    assert others == [known, known]
    assert list(found["targets"]["flags"]) == ["", "unknown", ""]


def test_a_causal_model_loses_the_candidates_that_it_would_go_on_spelling(
    ask, language_model, monkeypatch
):
    model = language_model()
    plain, example = Plain(model), marked("She saw the [[pheasant]] there")
    ids, (at, *_) = plain.encode(example)
    firsts = [plain.tokenizer.decode([id_])[0] for id_ in range(len(plain.tokenizer))]
    ending = [not (first.isalnum() or first in "'\ufffd") for first in firsts]
    candidates = expected_words(plain, ids, at, spelling_of(plain, True))[:50]
    ends = [np.exp(plain.predict([*ids[:at], c[0]], at + 1))[ending].sum() for c in candidates]
    monkeypatch.setattr(top_words, "LEAST_END", np.median(ends))
    kept = [own for own, end in zip(candidates, ends, strict=True) if end > np.median(ends)]
    # Nothing marks the end of the second target, as is usual in Chinese.
    found = ask(TopWords, model, [example, marked("She saw the [[seal]]海")], top=20)
    assert_listed(found["words"].query("example == 0"), kept[:20])
    assert_listed(found["words"].query("example == 1"), candidates[:20])
    assert list(found["targets"]["flags"]) == ["", ""]

    monkeypatch.setattr(top_words, "LEAST_END", 1)
    found = ask(TopWords, model, [example], top=20)
    assert_listed(found["words"], candidates[:20])
    assert found["targets"]["flags"][0] == "unfinished"


@pytest.mark.parametrize("family", ["gpt2", "roberta"])
def test_a_target_that_no_word_can_replace_has_a_reason(ask, language_model, family):
    texts = ["She [[put]] the seal [[up]]", "un[[tie]] it", "word " * 99 + "[[seal]] and on"]
    found = ask(TopWords, language_model(family), [*map(marked, texts)], top=300)
    assert list(found["targets"]["reason"] != "") == [True, True, False]
    assert (found["targets"]["flags"][2].split()[0], set(found["words"]["example"])) == (
        "windowed",
        {2},
    )
    none = ask(TopWords, language_model(family), [marked(texts[0])])["words"]
    assert none.empty
    assert list(none.dtypes) == list(found["words"].dtypes)
