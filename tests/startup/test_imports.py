"""What a command with nothing to compute imports. benchmarks/startup.py times the same runs."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from polyseme.cli.main import main
from polyseme_embedder import remembering

SEAL = Path(__file__).parents[2] / "docs" / "examples" / "seal.csv"
MODELS = {"torch", "transformers", "accelerate", "onnxruntime", "sklearn", "grpc", "prefect"}
DICTIONARIES = {"py3langid", "simplemma", "lemminflect"}
UNREAD = {"bs4", "openpyxl", "pyarrow.parquet"}
ANALYSIS = {"scipy", "matplotlib", "jinja2", "pyparsing"}

_PROGRAM = """
import json, sys
from polyseme.cli.main import main
assert main() == 0
print(json.dumps(list(sys.modules)))
"""


@pytest.fixture
def again(tiny_bert, tmp_path, monkeypatch, capsys):
    """Runs a command here, and then in a new process. Gives all that the second imports."""
    monkeypatch.setattr(remembering, "SETTLED_SECONDS", 0)

    def run(command, *options):
        arguments = [command, str(SEAL), "--model", tiny_bert, *options]
        assert main(arguments) == 0
        first = capsys.readouterr()
        program = [sys.executable, "-c", _PROGRAM, *arguments]
        second = subprocess.run(program, capture_output=True, text=True)
        assert second.returncode == 0, second.stderr
        *printed, modules = second.stdout.splitlines()
        assert printed == first.out.splitlines()
        assert _warnings(second.stderr) == _warnings(first.err)
        return set(json.loads(modules))

    return run


def _warnings(stream):
    return [line for line in stream.splitlines() if line.startswith("warning")]


@pytest.mark.slow
def test_check_needs_only_pandas_and_a_tokenizer(again):
    modules = again("check")
    assert {"pandas", "tokenizers"} <= modules
    assert not modules & (MODELS | DICTIONARIES | UNREAD | ANALYSIS | {"pydantic", "h5py"})


@pytest.mark.slow
def test_a_stored_set_needs_no_model(again):
    assert not again("embed") & (MODELS | DICTIONARIES | UNREAD | ANALYSIS)


@pytest.mark.slow
@pytest.mark.usefixtures("undrawn")
def test_a_repeated_probe_needs_no_model_and_no_solver(again, tmp_path):
    options = ("--label", "sense", "--layers", "2", "--folds", "2", "--control-draws", "1")
    modules = again("probe", *options, "--out", str(tmp_path / "out"))
    assert not modules & (MODELS | DICTIONARIES | UNREAD | {"scipy.stats"})
