"""A saved result of --by still opens, and each of its parts is drawn again."""

from pathlib import Path

import pytest

import polyseme
from polyseme_flows.study import find_study

SAMPLE = Path(__file__).with_name("v1") / "parts"


@pytest.mark.usefixtures("undrawn")
def test_it_opens_with_its_parts(tmp_path):
    result = polyseme.load_result(SAMPLE)
    reading = find_study("judge").read_settings(result.settings, "run.json").reading
    assert (reading.where, reading.by) == (("label in (0, 1)",), "genre")
    assert list(result.tables["judgements"]["genre"]) == ["news"] * 3 + ["talk"] * 3
    page = result.save(tmp_path).read_text()
    assert page.count("Do the sentences mean the same?") == 4
    assert (tmp_path / "figures" / "part_2_scores.svg").exists()
