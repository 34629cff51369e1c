"""The study with real engines: three ways, after a kill, and with models that know English."""

import re
import signal
import subprocess
import sys

import pandas as pd
import pytest

import polyseme
from polyseme.cli.main import main
from polyseme.store import Store
from polyseme_flows.serving import start_server
from polyseme_generator.workbench import Workbench
from tests.support.flows import flow_runs, run_flow

SENTENCES = ["Bees hum.", "Zoë paid €3.50, didn't she?", "The cart hit art."]
OPTIONS = {"decoding": ["none", "heavy"], "examples": 0, "max_new_tokens": 8, "trust_judge": True}
FLAGS = [
    "--decoding=none",
    "--decoding=heavy",
    "--examples=0",
    "--max-new-tokens=8",
    "--trust-judge",
]


@pytest.fixture
def file(tmp_path):
    (tmp_path / "lines.txt").write_text("\n".join(SENTENCES), encoding="utf-8")
    return tmp_path / "lines.txt"


def assert_same_tables(found, expected):
    assert list(found.tables) == list(expected.tables)
    for name, table in expected.tables.items():
        left, right = (
            t.drop(columns="model", errors="ignore") for t in (found.tables[name], table)
        )
        pd.testing.assert_frame_equal(left, right, atol=1e-4)


def test_in_process_remote_and_as_a_flow(tiny, file, prefect_api, tmp_path):
    def run(names, **where):
        judges = {"judge_model": names["nli"], "toxicity_model": names["toxicity"]}
        return polyseme.paraphrase(file, [names["chat"], names["t5"]], **judges, **OPTIONS, **where)

    expected = run(tiny)
    assert len(expected.tables["configurations"]) == 4
    assert expected.tables["candidates"]["judge_score"].notna().any()
    served = Store(tmp_path / "served")
    with start_server(["generator"], served, device="cpu", models=tiny) as server:
        address, unused = server.address, tmp_path / "unused"
        assert_same_tables(
            run({name: name for name in tiny}, generator=address, store=unused), expected
        )
        models = ["--model=chat", "--model=t5", "--judge-model=nli", "--toxicity-model=toxicity"]
        where = [f"--generator={address}", f"--store={unused}", f"--out={tmp_path / 'out'}"]
        done = run_flow(prefect_api, "paraphrase", file, *models, *FLAGS, *where)
    assert done.returncode == 0, done.stderr
    assert not unused.exists()
    flowed = polyseme.load_result(tmp_path / "out")
    assert flowed.finding.splitlines()[0] == expected.finding.splitlines()[0]
    pd.testing.assert_series_equal(*(r.tables["candidates"]["score"] for r in (flowed, expected)))
    state, tasks = flow_runs(prefect_api, "polyseme-paraphrase", tasks=9)[-1]
    assert (state, set(tasks)) == ("COMPLETED", {"paraphrase", "judge", "toxicity"})


DIE_AFTER_FIVE_GENERATIONS = """
import os, signal, sys
from polyseme.cli.main import main
from polyseme_generator import workbench
keep, kept = workbench.keep, []
def keep_and_count(path, field, value):
    keep(path, field, value)
    kept.append(field)
    if kept.count("generations") == 5:
        os.kill(os.getpid(), signal.SIGKILL)
workbench.keep = keep_and_count
main(sys.argv[1:])
"""


def test_a_killed_grid_resumes_without_generating_anything_twice(
    tiny, file, tmp_path, private_store, monkeypatch
):
    command = ["paraphrase", str(file), "--model", tiny["chat"], "--judge-model", tiny["nli"]]
    command += ["--grid", "--trust-judge", "--max-new-tokens=12"]
    command += ["--out", str(tmp_path / "out")]

    killed = subprocess.run([sys.executable, "-c", DIE_AFTER_FIVE_GENERATIONS, *command])
    assert killed.returncode == -signal.SIGKILL
    before, total = set((private_store / "generations").rglob("*.json")), len(SENTENCES) * 6 * 3
    assert len(before) == 5

    generated, decode = [], Workbench._decode

    def recording(bench, batch_size, network, jobs, on_step):
        generated.extend(jobs)
        return decode(bench, batch_size, network, jobs, on_step)

    monkeypatch.setattr(Workbench, "_decode", recording)
    assert main(command) == 0
    assert (len(generated), before & set(generated)) == (total - len(before), set())
    assert len(polyseme.load_result(tmp_path / "out").tables["candidates"]) == total
    assert main(["rerun", str(tmp_path / "out"), "--out", str(tmp_path / "again")]) == 0
    assert len(generated) == total - len(before)


def test_a_sentence_longer_than_the_context_is_skipped_or_refused(tiny, tmp_path, capsys):
    (tmp_path / "long.txt").write_text(f"Bees hum.\n{'la ' * 800}\n")
    command = ["paraphrase", str(tmp_path / "long.txt"), "--model", tiny["chat"], *FLAGS]
    command += ["--judge-model", tiny["nli"], "--out", str(tmp_path / "out")]
    message = r"line 2: as a prompt, it is too long: \d+ tokens, and the context of \S+ holds 2048"
    for flags, status in ((["--strict"], 2), ([], 0)):
        assert main([*command, *flags]) == status
        assert re.search(message, capsys.readouterr().err)


@pytest.mark.slow
def test_a_real_model_and_the_default_judge():
    sentence = "The shop closed early because the owner was ill."
    corpus, model = pd.DataFrame({"text": [sentence]}), "HuggingFaceTB/SmolLM2-135M-Instruct"
    result = polyseme.paraphrase(corpus, model, examples=1, max_new_tokens=20)
    assert result.warnings == []
    assert list(result.tables["candidates"]["opening"]) == [""] * 10 + ["Because the owner"]
    assert result.tables["candidates"]["text"][10].startswith("Because the owner ")
    offered = result.tables["paraphrases"]["paraphrase"]
    assert all(text not in ("", sentence) for text in offered)

    cut = polyseme.paraphrase(corpus, model, examples=1, decoding="none", max_new_tokens=4).tables
    assert list(cut["candidates"]["reason"]) == ["unfinished"] * 2
    assert list(cut["paraphrases"]["paraphrase"]) == [""]
