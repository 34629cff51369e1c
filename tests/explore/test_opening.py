"""What `polyseme explore` opens, what it refuses, and whom it answers."""

import signal
import socket

import httpx
import pandas as pd
import pytest

import polyseme
from polyseme.cli.main import main
from polyseme.errors import InputError
from polyseme_flows.explore.guard import Guard
from polyseme_flows.idioms.demo import CORPUS
from tests.explore.conftest import SEALS
from tests.explore.serving import explorer_process, exploring
from tests.support.models import save_tiny_model


def test_a_result_opens_from_anywhere_with_its_predictions_and_its_probe(
    tiny_bert, private_store, tmp_path, monkeypatch, undrawn
):
    monkeypatch.chdir(tmp_path)
    pd.read_csv(CORPUS)[:48].to_csv("own.csv", index=False)
    result = polyseme.probe(
        "own.csv", tiny_bert, label="usage", layers=[2], save_probe="p.safetensors"
    )
    result.save("out")
    said = polyseme.apply_probe("p.safetensors", ["A [[big fish]] swam by."]).iloc[0]
    monkeypatch.chdir("/")

    with exploring(tmp_path / "out", store=private_store) as own:
        assert own.column("predicted") == result.tables["predictions"]["predicted"].tolist()
        assert own.ask("corpus")["colour"] == "usage"
        best = own.ask("typed", sentence="A [[big fish]] swam by.")["verdict"]["classes"][0]
        assert best == [said["predicted"], pytest.approx(said["probability"], abs=1e-4)]

    # What was said of a sentence is not shown beside another.
    pd.read_csv(CORPUS)[48:].to_csv(tmp_path / "own.csv", index=False)
    with exploring(tmp_path / "out" / "run.json", store=private_store) as own:
        assert "predicted" not in own.ask("corpus")["columns"]


@pytest.mark.slow
def test_the_demo_opens_with_a_point_for_each_expression(
    tiny_model, private_store, tmp_path, undrawn
):
    models = [f"--model={tiny_model(family)}" for family in ("bert", "gpt2")]
    assert main(["demo", *models, "--layers=3", "--out", str(tmp_path / "demo")]) == 0

    with exploring(tmp_path / "demo", store=private_store) as own:
        assert ["causal" in s["caveat"] for s in own.post("sets").json()["sets"]] == [False, True]
        assert len(own.points()) == 96
        assert own.ask("use", use=0)["pieces"][1] == "big fish"


def test_a_set_gets_a_second_model_and_no_other_corpus_is_offered(
    seal_set, tiny_model, tiny_bert, private_store
):
    private = polyseme.embed(["A private [[matter]]."], tiny_bert).name
    with exploring(seal_set.name[:6], models=(tiny_model("gpt2"),), store=private_store) as own:
        first, second = own.post("sets").json()["sets"]
        assert (first["name"], second["n"]) == (seal_set.name, len(SEALS))
        assert second["model"] == tiny_model("gpt2")
        assert "has no set" in own.refusal("corpus", panes=[{"set": private}])

    with exploring(store=private_store) as own:
        assert own.ask("corpus", panes=[{"set": private}])["n"] == 1
        both = [{"set": private}, {"set": seal_set.name}]
        assert "not of the same sentences" in own.refusal("corpus", panes=both)


def test_a_causal_model_repeats_the_text_of_uses_and_of_a_typed_sentence(
    seals, tiny_model, private_store
):
    gpt2 = tiny_model("gpt2")
    repeated = polyseme.embed(seals, gpt2, repeat_text=True).name
    with exploring(seals, models=(gpt2,), repeat_text=True, store=private_store) as own:
        assert own.post("sets").json()["opened"] == [repeated]
        nearest = own.ask("typed", sentence=SEALS[0][0])["neighbours"][0]
        assert (nearest["use"], nearest["cosine"]) == (0, pytest.approx(1, abs=1e-4))

    with exploring(repeated, models=(gpt2,), store=private_store) as own:
        assert own.post("sets").json()["opened"] == [repeated] * 2


@pytest.mark.slow
def test_a_result_of_surprisal_opens_with_its_bits(
    seals, tiny_model, private_store, tmp_path, undrawn
):
    result = polyseme.surprisal(seals, tiny_model("gpt2"))
    result.save(tmp_path / "out")
    with exploring(tmp_path / "out", store=private_store) as own:
        bits = result.tables["surprisal"]["bits"].tolist()
        assert list(map(float, own.column("bits"))) == pytest.approx(bits, rel=1e-3)


def test_a_sentence_is_not_placed_by_other_weights(seals, private_store, tmp_path):
    name = polyseme.embed(seals, save_tiny_model(tmp_path / "model")).name
    save_tiny_model(tmp_path / "model", seed=1)
    with exploring(name, store=private_store) as own:
        assert "now has other weights" in own.refusal("typed", sentence="A [[seal]].")
        assert "is not closed" in own.refusal("typed", sentence="A [[seal.")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "nowhere is no file, no folder and no set"),
        (["SET", "--layers", "9"], "has no layer 9"),
        (["SET", "--where", "a = b"], "options for reading go with a corpus"),
        (["SET", "--repeat-text"], "shown as it was made"),
        (["FILE", "FILE"], "give one result or corpus"),
        (["--model", "any"], "need a result, a corpus or a set"),
        (["SET", "--probe", "tests/formats/v1/probe.safetensors"], "the probe was fitted on"),
        (["tests/formats/v1/judge"], "has no targets to map"),
        # Refused before any port is opened.
        (["SET", "--host", "0.0.0.0"], "needs a token"),
    ],
)
def test_bad_input_exits_with_one_message(seals, seal_set, arguments, cause, capsys, monkeypatch):
    monkeypatch.delenv("POLYSEME_TOKEN", raising=False)
    given = [{"SET": seal_set.name, "FILE": str(seals)}.get(own, own) for own in arguments]

    assert main(["explore", *given, "--port=0", "--no-browser"]) == 2
    assert cause in capsys.readouterr().err


def test_a_taken_port_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["explore", f"--port={taken.getsockname()[1]}"]) == 2
    assert "the port is taken" in capsys.readouterr().err


def test_unlike_sets_do_not_go_side_by_side(seal_set, tiny_bert, private_store):
    other = polyseme.embed(["Another [[matter]]."], tiny_bert).name
    with (
        pytest.raises(InputError, match="not sets of the same sentences"),
        exploring(seal_set.name, other, store=private_store),
    ):
        pass


def test_only_its_own_page_and_names_are_answered(private_store):
    with exploring(store=private_store, guard=Guard(hosts=["Lab.example"])) as own:
        origin = own.url.rstrip("/")

        def status(**headers):
            return own.post("sets", **headers).status_code

        assert status() == status(Origin=origin) == status(Host="localhost:9000") == 200
        assert status(Host="lab.example", Origin="https://lab.example") == 200
        for host in ("other.example", "127.0.0.1.other.example", "192.0.2.1", "[", ""):
            assert status(Host=host) == 403
        for other in ("http://other.example", "null", "http://127.0.0.1:1", f"{origin}.example"):
            assert status(Origin=other) == 403
        page = httpx.get(own.url, headers={"Host": "other.example"}, trust_env=False)
        assert page.status_code == 403
        policy = httpx.get(own.url, trust_env=False).headers["content-security-policy"]
        assert "default-src 'self'" in policy
        assert "frame-ancestors 'none'" in policy


def test_the_command_listens_on_loopback_demands_its_token_and_stops(private_store, tmp_path):
    (tmp_path / "tokens").write_text("first\nsecond\n")
    with explorer_process("--port=0", "--token-file", tmp_path / "tokens") as (process, own):
        assert own.url.startswith("http://127.0.0.1:")
        for path in ("sets", "label", "export"):
            assert own.post(path).status_code == 401
            assert own.post(path, Authorization="Bearer firs").status_code == 401
        assert own.post("sets", Authorization="Bearer second").status_code == 200
        # As a cluster's probe asks: by the pod's address, and without the token.
        health = httpx.get(f"{own.url}health", headers={"Host": "192.0.2.1"}, trust_env=False)
        assert health.status_code == 200
        assert "regl-scatterplot" in httpx.get(f"{own.url}licences.txt", trust_env=False).text

        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0
