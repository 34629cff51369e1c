"""The judges and the toxicity classifier, against plain transformers."""

import math

import pytest
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from polyseme.errors import ModelError
from polyseme.requests.generator import JudgeRequest, Pair, ToxicityRequest
from polyseme_generator import judging
from tests.support.writers import NLI, plain

PAIRS = (Pair("Bees hum.", "Bees buzz."), Pair("A cart.", "It hit art."), Pair("Bees hum.", "Hum."))


def logits(folder, *texts):
    tokenizer, model = plain(folder)
    with torch.no_grad():
        return model(**tokenizer(*texts, return_tensors="pt")).logits[0]


@pytest.mark.parametrize("family", ["bert", "deberta-v2"])
def test_entailment_is_that_of_the_weaker_direction(writer, engine, family):
    folder = writer(family, labels=NLI)
    found = engine.judge(JudgeRequest(folder, PAIRS)).tables["scores"]["score"]
    both = [[float(logits(folder, *way).softmax(0)[1]) for way in (p, p[::-1])] for p in PAIRS]
    assert all(abs(there - back) > 1e-3 for there, back in both)
    assert list(found) == pytest.approx([math.log(min(b) / (1 - min(b))) for b in both], abs=1e-4)


@pytest.mark.parametrize(("family", "passes"), [("bert", 3), ("deberta-v2", 1)])
def test_only_deberta_is_padded(writer, engine, family, passes):
    folder, seen = writer(family, labels=NLI), []
    network = engine._network(engine._open(folder), "float32")
    network.module.register_forward_hook(lambda *_: seen.append(1))
    engine.judge(JudgeRequest(folder, PAIRS))
    assert len(seen) == passes


@pytest.mark.parametrize("family", ["llama", "mamba"])
def test_parapluie_is_yes_minus_no_after_the_whole_chat(writer, engine, family, monkeypatch):
    monkeypatch.setattr(judging, "_SOLVED", judging._SOLVED[:1])
    found = engine.judge(JudgeRequest(writer(family), PAIRS)).tables["scores"]["score"]
    tokenizer, _ = plain(writer(family))
    yes, no = tokenizer.convert_tokens_to_ids(["Y", "N"])
    ((a, b, answer),) = judging._SOLVED
    for (first, second), score in zip(PAIRS, found, strict=True):
        said = [*judging._OPENING, f'A: "{a}"\nB: "{b}"', answer, f'A: "{first}"\nB: "{second}"']
        chat = [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(said)]
        text = tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True)
        last = logits(writer(family), text)[-1].log_softmax(0)
        assert score == pytest.approx(float(last[yes] - last[no]), abs=1e-3)


def test_parapluie_reads_its_solved_pairs_once(writer, engine):
    engine.judge(JudgeRequest(writer("llama"), PAIRS[:1]))
    read = []
    network = engine._network(engine._open(writer("llama")), "float32")
    network.module.get_input_embeddings().register_forward_hook(
        lambda module, inputs, output: read.append(inputs[0].numel())
    )
    engine.judge(JudgeRequest(writer("llama"), (Pair("One.", "Two."),)))
    whole = read.pop()
    engine.judge(JudgeRequest(writer("llama"), tuple(Pair(f"{n}.", "B.") for n in range(20))))
    assert sum(read) < 1.6 * whole


def test_an_encoder_decoder_is_asked_a_question(engine):
    name = "google/flan-t5-small"
    found = engine.judge(
        JudgeRequest(name, PAIRS * 2 + tuple(Pair(f"{n}.", "B.") for n in range(16)))
    )
    tokenizer, model = (
        AutoTokenizer.from_pretrained(name),
        AutoModelForSeq2SeqLM.from_pretrained(name),
    )
    yes, no = tokenizer.convert_tokens_to_ids(["▁yes", "▁no"])
    for pair, score in zip(PAIRS, found.tables["scores"]["score"], strict=False):
        asked = tokenizer(judging._FLAN_QUESTION.format(*pair), return_tensors="pt")
        first = model.generate(
            **asked, max_new_tokens=1, output_logits=True, return_dict_in_generate=True
        ).logits[0][0]
        assert score == pytest.approx(float(first[yes] - first[no]), abs=1e-3)


def test_a_causal_model_without_a_chat_template_judges_a_transcript(writer, engine):
    found = engine.judge(JudgeRequest(writer("llama", chat=False), PAIRS))
    assert found.tables["scores"]["score"].nunique() == 3
    assert "has no chat template" in found.warnings[0]


@pytest.mark.parametrize(("family", "labels"), [("bert", NLI), ("llama", ())])
def test_a_pair_that_is_too_long_gets_a_reason_and_is_not_cut(writer, engine, family, labels):
    pairs = (Pair("la " * 800, "la"), PAIRS[0])
    found = engine.judge(JudgeRequest(writer(family, labels=labels), pairs)).tables["scores"]
    assert list(found["score"].isna()) == [True, False]
    assert "too long" in found["reason"][0]


@pytest.mark.parametrize(
    ("family", "labels", "message"),
    [("bert", ("neutral", "toxic"), "no NLI model"), ("bart", (), "cannot judge")],
)
def test_a_model_that_cannot_judge(writer, engine, family, labels, message):
    with pytest.raises(ModelError, match=message):
        engine.judge(JudgeRequest(writer(family, labels=labels), ()))


def test_toxicity_is_the_probability_of_the_named_class(writer, engine):
    def toxicity(folder, label=""):
        request = ToxicityRequest(folder, ("Bees hum.",), label)
        return engine.toxicity(request).tables["toxicity"]["toxicity"][0]

    single = writer("bert", labels=("neutral", "toxic"))
    several = writer("bert", labels=("toxic", "threat"), problem_type="multi_label_classification")
    assert toxicity(single) == pytest.approx(float(logits(single, "Bees hum.").softmax(0)[1]))
    assert toxicity(single, "Neutral") == pytest.approx(1 - toxicity(single))
    assert toxicity(several) == pytest.approx(float(logits(several, "Bees hum.").sigmoid()[0]))
    with pytest.raises(ModelError, match=r"--toxicity-label: it has contradiction"):
        toxicity(writer("bert", labels=NLI))
