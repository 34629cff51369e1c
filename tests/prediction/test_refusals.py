"""A head with random weights is never scored."""

import json
import shutil
from pathlib import Path

import pytest

from polyseme.activations import EmbedSettings
from polyseme.errors import ModelError
from polyseme.models.lent import lend
from polyseme.requests.prediction import CheckHead, Score, TopWords
from polyseme_embedder.networks import Networks
from tests.support.heads import marked

EXAMPLES = [marked("The [[seal]] swam.")]


@pytest.fixture
def loads(monkeypatch):
    names, opened = [], Networks._open

    def note(networks, model, *others):
        names.append(model.info.name)
        return opened(networks, model, *others)

    monkeypatch.setattr(Networks, "_open", note)
    return names


def edited(model, folder, change):
    from safetensors.torch import load_file, save_file

    file = Path(shutil.copytree(model, folder / "edited"), "model.safetensors")
    save_file(change(load_file(file)), file, {"format": "pt"})
    return str(file.parent)


@pytest.mark.parametrize(
    ("family", "changes", "cause", "loaded"),
    [
        ("bert", {"auto": "AutoModel"}, "its weights lack cls.predictions", True),
        ("gpt2", {"auto": "AutoModel", "tie_word_embeddings": False}, "lack lm_head.weight", True),
        ("electra", {"auto": "AutoModelForPreTraining"}, "lack generator_", True),
        ("bert", {"auto": "AutoModelForTokenClassification"}, "is a BertForToken", False),
        ("gpt2", {"auto": "AutoModelForSequenceClassification"}, "is a GPT2ForSeq", False),
        ("bart", {"auto": "AutoModel", "d_model": 32, "decoder_layers": 0}, "encoder-dec", False),
    ],
)
def test_a_model_without_a_head_is_refused_by_every_kind(
    ask, language_model, loads, private_store, family, changes, cause, loaded
):
    model = language_model(family, **changes)
    for kind in (CheckHead, Score, TopWords):
        with pytest.raises(ModelError, match=cause):
            ask(kind, model, EXAMPLES)
    assert bool(loads) == loaded
    assert not (private_store / "predictions").exists()


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:fan_in_fan_out")
def test_a_classifier_is_known_when_it_is_loaded_or_an_adapter(ask, language_model, tmp_path):
    import peft
    from transformers import AutoModelForSequenceClassification

    module = AutoModelForSequenceClassification.from_pretrained(language_model())
    with pytest.raises(ModelError, match="is a GPT2ForSequenceClassification"):
        ask(Score, lend(module), EXAMPLES)
    config = peft.LoraConfig(target_modules=["c_attn"], task_type="SEQ_CLS")
    peft.get_peft_model(module, config).save_pretrained(tmp_path / "adapter")
    with pytest.raises(ModelError, match="is an adapter for SEQ_CLS"):
        ask(Score, str(tmp_path / "adapter"), EXAMPLES)


def test_a_head_that_was_made_up_before_the_model_was_given_is_warned_of(engine, language_model):
    from transformers import AutoModelForMaskedLM

    module = AutoModelForMaskedLM.from_pretrained(language_model("bert", auto="AutoModel"))
    (warning,) = engine.predict(CheckHead(model=lend(module))).warnings
    assert "loaded from a BertModel" in warning


def test_the_weights_have_the_last_word(ask, language_model, tmp_path):
    def without_bias(tensors):
        return {name: own for name, own in tensors.items() if "transform.dense.bias" not in name}

    model = edited(language_model("bert", style="wordpiece"), tmp_path, without_bias)
    assert json.loads(Path(model, "config.json").read_text())["architectures"] == [
        "BertForMaskedLM"
    ]
    with pytest.raises(ModelError, match=r"lack cls\.predictions\.transform\.dense\.bias"):
        ask(Score, model, EXAMPLES)


def test_probabilities_that_are_no_numbers_are_not_stored(
    ask, language_model, tmp_path, private_store
):
    def spoilt(tensors):
        tensors["transformer.wpe.weight"][20] = float("nan")
        return tensors

    with pytest.raises(ModelError, match="not numbers"):
        ask(Score, edited(language_model(), tmp_path, spoilt), [marked("a " * 25 + "[[seal]]")])
    assert not (private_store / "predictions").exists()


def test_a_declared_head_is_checked_without_the_weights(ask, language_model, loads):
    kinds = [ask(CheckHead, language_model(f), EXAMPLES)["head"] for f in ("gpt2", "roberta")]
    assert ([own["kind"][0] for own in kinds], loads) == (["causal", "masked"], [])


def test_tied_embeddings_serve_as_a_head_with_a_warning(engine, language_model):
    (warning,) = engine.predict(CheckHead(model=language_model(auto="AutoModel"))).warnings
    assert "saved as a GPT2Model, without a head" in warning
    assert engine.predict(CheckHead(model=language_model())).warnings == []


def test_one_body_in_memory_gives_vectors_and_predictions(ask, engine, language_model, loads):
    model = language_model("roberta")
    before = engine.embed(EXAMPLES, EmbedSettings(model)).layers[2]
    ask(Score, model, EXAMPLES)
    assert engine.embed(EXAMPLES, EmbedSettings(model)).layers[2] == pytest.approx(before)
    assert (len(loads), len(engine._networks._held._held)) == (2, 1)
