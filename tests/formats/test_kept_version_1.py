"""What a store keeps to save time. Other software has no use for it, but must not trip over it."""

import shutil
from pathlib import Path

import pytest

from polyseme.cli.main import main
from polyseme.store.documents import read_document
from polyseme_analyzer.probing.journal import Journal
from polyseme_analyzer.probing.keeping import read_findings
from polyseme_analyzer.probing.layers import _Fitted
from polyseme_embedder.tokenizing import SpanTokenizer

KEPT = Path(__file__).with_name("v1") / "kept"
STEM = KEPT / "fits" / "288bb913e0847f142a83e4aae81bafd8"


def test_a_probes_findings_and_its_first_fits_open_and_agree():
    found, journal = read_findings(STEM.with_suffix(".npz")), Journal(STEM)
    assert list(found.tables["probe"]["accuracy"]) == [0.5625, 0.8125]
    folds = [journal.keep(_Fitted, pytest.fail) for _ in range(2)]
    assert [len(fold.predicted) for fold in folds] == list(found.tables["tuning"]["n_test"][:2])


def test_the_notes_open_and_can_be_verified_and_removed(tmp_path):
    (model,), (lookups,) = ((KEPT / part).iterdir() for part in ("models", "lookups"))
    tokenizer = SpanTokenizer.restored(read_document(model)["tokenizer"])
    assert [token.piece for token in tokenizer.encode("owl").tokens] == ["o", "w", "l"]
    assert ["owl"] in read_document(lookups)["answers"].values()
    store = shutil.copytree(KEPT, tmp_path / "store")
    assert main(["store", "verify", "--store", str(store)]) == 0
    assert main(["store", "remove", "models", "lookups", "fits", "--store", str(store)]) == 0
    assert not list(store.iterdir())
