"""A package's hash follows its sources, wherever they lie."""

import time

import pytest

from polyseme import fingerprint


@pytest.fixture
def hashed(tmp_path, monkeypatch):
    """The hash of a package with these files, to a process that starts after they are written."""

    def find(place, files, started=None):
        for name, text in {"__init__.py": "", **files}.items():
            (path := tmp_path / place / "toy" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        monkeypatch.syspath_prepend(tmp_path / place)
        monkeypatch.setattr(fingerprint, "_IMPORTED_NS", started or time.time_ns())
        return fingerprint._sources.__wrapped__("toy")

    return find


def test_only_the_sources_decide_it(hashed):
    first = hashed("a", {"deep/one.py": "x = 1"})
    assert hashed("b", {"deep/one.py": "x = 1", "__pycache__/one.pyc": "?"}) == first
    assert hashed("c", {"deep/one.py": "x = 2"}) != first
    assert hashed("d", {"deep/two.py": "x = 1"}) != first


def test_a_process_that_is_older_than_its_sources_shares_it_with_none(hashed):
    files = {"one.py": "x = 1"}
    assert len({hashed("a", files), hashed("b", files, 1), hashed("c", files, 1)}) == 3
