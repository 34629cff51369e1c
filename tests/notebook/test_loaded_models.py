"""A model object in the place of a name."""

import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModel, AutoModelForCausalLM, AutoModelForMaskedLM

import polyseme
from polyseme import PolysemeError
from polyseme.models.catalog import LENT
from polyseme.store import Store
from polyseme_flows.serving import start_server
from tests.support.models import real_tokenizer

MARKED, TEXT = ["The old [[bank]] was closed."], "The old bank was closed."


def own_vector(model, tokenizer):
    inputs = tokenizer(TEXT, return_tensors="pt")
    with torch.no_grad():
        states = model.eval()(**inputs, output_hidden_states=True).hidden_states
    return states[-1][0, inputs.char_to_token(TEXT.index("bank"))].numpy()


def test_its_weights_are_used_as_they_are_at_each_call(tiny_bert):
    model, tokenizer = AutoModel.from_pretrained(tiny_bert), real_tokenizer("bert")
    before, expected = polyseme.embed(MARKED, model), own_vector(model, tokenizer)
    np.testing.assert_allclose(before.layer(-1)[0], expected, atol=1e-4)
    assert polyseme.embed(MARKED, model).name == before.name

    with torch.no_grad():
        model.encoder.layer[0].output.dense.weight.neg_()
    after = polyseme.embed(MARKED, model.train())
    assert model.training
    assert np.abs(after.layer(-1)[0] - expected).max() > 0.1
    np.testing.assert_allclose(after.layer(-1)[0], own_vector(model, tokenizer), atol=1e-4)
    with pytest.raises(PolysemeError, match="the weights have changed"):
        LENT[before.model.name].copied_weights()


@pytest.mark.parametrize(
    ("family", "auto"), [("bert", AutoModelForMaskedLM), ("gpt2", AutoModelForCausalLM)]
)
def test_one_that_was_never_saved_needs_its_tokenizer(family, auto, tiny_model):
    config, tokenizer = AutoConfig.from_pretrained(tiny_model(family)), real_tokenizer(family)
    config.name_or_path = ""
    model = auto.from_config(config)
    with pytest.raises(PolysemeError, match=r"model=\(model, tokenizer\)"):
        polyseme.embed(MARKED, model)
    found = polyseme.embed(MARKED, (model, tokenizer), start_token=False)
    np.testing.assert_allclose(found.layer(-1)[0], own_vector(model, tokenizer), atol=1e-4)


@pytest.mark.usefixtures("undrawn")
def test_a_study_takes_it_beside_a_name_and_cannot_be_run_again_without_it(tiny_bert, tmp_path):
    model = AutoModel.from_pretrained(tiny_bert)
    corpus = [f"Say [[{word}]] {n} times." for word in ("bank", "seal", "bat") for n in range(3)]
    result = polyseme.compare(corpus, [tiny_bert, model], layers=[2])
    assert result.tables["matched"]["cka"].item() == pytest.approx(1, abs=1e-4)
    name = result.settings["models"][1]
    with (
        start_server(["embedder"], Store(tmp_path)) as server,
        pytest.raises(PolysemeError, match="only the process that holds it"),
    ):
        polyseme.embed(MARKED, name, embedder=server.address)


def test_a_hook_is_refused_since_it_would_not_run(tiny_bert):
    model = AutoModel.from_pretrained(tiny_bert)
    model.encoder.layer[1].register_forward_hook(lambda module, inputs, output: output)
    with pytest.raises(PolysemeError, match=r"a hook on encoder\.layer\.1"):
        polyseme.embed(MARKED, model)


def test_a_module_that_would_not_run_is_refused(tiny_bert):
    model = AutoModel.from_pretrained(tiny_bert)
    model.pooler = torch.nn.Identity()
    polyseme.embed(MARKED, model)
    layers = model.encoder.layer
    layers.append(layers[0])
    with pytest.raises(PolysemeError, match=r"a BertLayer as encoder\.layer\.3, which its conf"):
        polyseme.embed(MARKED, model)
    del layers[3]
    layers[0].intermediate.intermediate_act_fn = torch.nn.Tanh()
    with pytest.raises(PolysemeError, match=r"a Tanh as encoder\.layer\.0\.intermediate"):
        polyseme.embed(MARKED, model)
    with pytest.raises(PolysemeError, match=r"one of transformers', .* not a Sequential"):
        polyseme.embed(MARKED, torch.nn.Sequential(model))
