"""A model's note gives what opening the model would, and lapses when anything behind it changes."""

import hashlib
import json
import os
import shutil
from dataclasses import fields
from pathlib import Path

import httpx2
import huggingface_hub
import pytest
from huggingface_hub.utils._http import default_client_factory

from polyseme import fingerprint
from polyseme.cli.main import main
from polyseme.models import catalog
from polyseme.store import Store
from polyseme_embedder import models, remembering
from polyseme_embedder.engine import EmbedderEngine
from tests.support.decoders import save_decoder

FORMATS = Path(__file__).parents[1] / "formats" / "v1"
TEXTS = ["Owls  rest, 1234 naïve 日本語!", "a [MASK] </s> <|endoftext|> <mask> b", " \n"]


def as_a_new_process():
    for cached in (remembering.recall_model, models.open_model):
        cached.cache_clear()
    for cached in (catalog._hub_source, catalog._base_name):
        cached.cache_clear()


@pytest.fixture
def opened(monkeypatch):
    """The names of the models that transformers was asked to open."""
    names = []
    monkeypatch.setattr(remembering, "SETTLED_SECONDS", 0)
    monkeypatch.setattr(
        remembering, "open_model", lambda own: names.append(own.name) or models.open_model(own)
    )
    yield names
    as_a_new_process()


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FORMATS / "causal" / "model", tmp_path / "model")


def describe(name):
    as_a_new_process()
    return EmbedderEngine(Store(), "cpu").describe(str(name))


def _state(tokenizer):
    # The library's objects and the caches are judged by what they encode.
    plain = {n: own for n, own in vars(tokenizer).items() if type(own).__eq__ is not object.__eq__}
    encoded = [tokenizer.encode(text, mask) for text in TEXTS for mask in (False, True)]
    return plain, [(list(own.ids), list(own.tokens)) for own in encoded]


# The causal sample has lost rules, and so a second tokenizer.
@pytest.mark.parametrize("kind", ["bert", "gpt2", "t5", "causal/model", "checkpoint"])
def test_it_gives_every_field_as_opening_does(kind, tiny_model, opened):
    name = str(FORMATS / kind) if (FORMATS / kind).is_dir() else tiny_model(kind)
    source = catalog.Catalog().find(name)
    real = remembering.recall_model(Store().root, source)
    remembering.recall_model.cache_clear()
    recalled = remembering.recall_model(Store().root, source)
    assert opened == [name]
    assert (bool(real.rebuilt), bool(real.checkpoint)) == ("causal" in kind, kind == "checkpoint")
    for field in fields(real):
        ours, theirs = getattr(recalled, field.name), getattr(real, field.name)
        if hasattr(theirs, "encode") and not isinstance(theirs, str):
            ours, theirs = _state(ours), _state(theirs)
        assert ours == theirs, field.name
    assert recalled.config.to_dict() == real.config.to_dict()


@pytest.mark.parametrize(
    ("file", "change", "told_by"),
    [
        ("model.safetensors", lambda own: own[:-1] + bytes([own[-1] ^ 1]), "weights_digest"),
        ("config.json", lambda own: own.replace(b'itions": 64', b'itions": 32'), "max_tokens"),
        ("tokenizer.json", lambda own: own.replace(b'"w"', b'"W"'), "tokenizer_digest"),
    ],
)
def test_a_file_that_keeps_its_size_and_time_is_still_noticed(
    folder, opened, file, change, told_by
):
    before, path = describe(folder), folder / file
    assert (describe(folder), len(opened)) == (before, 1)
    stat = path.stat()
    path.write_bytes(change(path.read_bytes()))
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert getattr(describe(folder), told_by) != getattr(before, told_by)


def test_a_folder_that_was_only_just_written_is_not_noted(folder, opened, monkeypatch):
    monkeypatch.setattr(remembering, "SETTLED_SECONDS", 3600)
    assert describe(folder) == describe(folder)
    assert len(opened) == 2


@pytest.mark.parametrize("part", ["_sources", "_version"])
def test_other_software_opens_it_again(folder, opened, monkeypatch, part):
    describe(folder)
    monkeypatch.setattr(fingerprint, part, lambda _: "another")
    describe(folder)
    describe(folder)
    assert len(opened) == 2
    assert len(list((Store().root / "models").iterdir())) == 1


def test_a_damaged_note_is_named_by_verify_and_replaced(folder, opened, capsys):
    sound = describe(folder)
    (note,) = (Store().root / "models").iterdir()
    note.write_text(note.read_text().replace('"width": 8', '"width": 9'))
    assert main(["store", "verify"]) == 1
    assert note.name in "".join(capsys.readouterr())
    assert describe(folder) == sound
    assert main(["store", "verify"]) == 0


def test_a_store_that_cannot_be_written_is_no_obstacle(folder, opened):
    Store().root.mkdir()
    (Store().root / "models").write_text("not a folder")
    assert describe(folder).width == 8


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """lab/tiny's main is the last of the folders in the list that this gives."""
    commits = []

    def answer(request):
        *_, revision, name = request.url.path.split("/")
        number = len(commits) - 1 if revision == "main" else int(revision[0], 16) - 10
        headers, file = {"X-Repo-Commit": "abc"[number] * 40}, Path(commits[number], name)
        if "/resolve/" not in request.url.path or not file.is_file():
            return httpx2.Response(404, headers=headers | {"X-Error-Code": "EntryNotFound"})
        headers["ETag"] = hashlib.sha256(file.read_bytes()).hexdigest()
        return httpx2.Response(200, headers=headers, content=file.read_bytes())

    def only_files(request):
        return answer(request) if "/resolve/" in request.url.path else httpx2.Response(200, json=[])

    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
    transport = httpx2.MockTransport(only_files)
    huggingface_hub.set_client_factory(lambda: httpx2.Client(transport=transport))
    yield commits
    huggingface_hub.set_client_factory(default_client_factory)


def test_a_branch_that_moves_is_noticed_and_the_weights_arrival_is_not(
    hub, folder, opened, tmp_path, capsys
):
    corpus = str(FORMATS / "causal" / "words.csv")

    def run(command):
        as_a_new_process()
        assert main([command, corpus, "--model", "lab/tiny"]) == 0
        return capsys.readouterr().out

    hub.append(folder)
    first = run("check")
    run("embed")
    assert (run("check"), len(opened)) == (first, 1)
    hub.append(save_decoder(tmp_path / "newer", "gpt2"))
    assert run("check") != first
    (note,) = (Store().root / "models").iterdir()
    assert json.loads(note.read_text())["info"]["revision"] == "b" * 40
