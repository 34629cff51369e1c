"""A result of found senses still opens. Its sentences are model-written and model-labelled."""

from pathlib import Path

import pytest

import polyseme
from polyseme_flows.study import find_study

SAMPLE = Path(__file__).with_name("v1") / "meanings-induced"


@pytest.mark.usefixtures("undrawn")
def test_its_report_and_settings_are_read_back():
    result = polyseme.load_result(SAMPLE)
    assert "Layer 12 of bert-base-uncased: 3 clusters." in result.render(result).html()
    settings = find_study("meanings").read_settings(result.settings, "run.json")
    assert (settings.sense, settings.induction.separation) == ("", 0.28)
