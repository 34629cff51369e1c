"""A result of given senses still opens. Its sentences are model-written and model-labelled."""

from pathlib import Path

import pytest

import polyseme
from polyseme_flows.study import find_study

SAMPLE = Path(__file__).with_name("v1") / "meanings"


@pytest.mark.usefixtures("undrawn")
def test_it_opens_and_is_drawn_again(tmp_path):
    result = polyseme.load_result(SAMPLE)
    report = result.save(tmp_path).read_text("utf-8")
    assert "Willows grew along the [[bank]] of the stream." in report
    for table in (SAMPLE / "tables").iterdir():
        assert (tmp_path / "tables" / table.name).read_bytes() == table.read_bytes()
    assert find_study("meanings").read_settings(result.settings, "run.json").sense == "Sense"
