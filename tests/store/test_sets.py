"""What names a set, and what is read back from one."""

import hashlib
import json
from dataclasses import replace

import h5py
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from polyseme.activations import EmbedSettings, Selection
from polyseme.corpus import Example, Span
from polyseme.errors import InputError, NotFoundError, StoreError
from polyseme.store import Store
from polyseme_embedder import sharding
from polyseme_embedder.engine import EmbedderEngine

BEES = Example("Bees hum all day.", (Span(0, 4),), {"kind": "insect"})


@pytest.fixture
def extract(tmp_path, tiny_bert):
    def run(example=BEES, batch_tokens=0, **changes):
        engine = EmbedderEngine(Store(tmp_path), "cpu", batch_tokens=batch_tokens)
        wanted = replace(EmbedSettings(tiny_bert, layers=(1, 2)), **changes)
        return engine.extract(engine.upload([example]), wanted)

    return run


def test_all_that_decides_the_contents_makes_a_new_set(extract, tiny_model):
    changes = [
        {},
        {"example": replace(BEES, text="Bees hum all night.")},
        {"example": replace(BEES, spans=(Span(5, 8),))},
        {"model": tiny_model("gpt2")},
        {"special_tokens": False},
        {"window": 5},
        {"layers": (1, 3)},
        {"pooling": "last"},
        {"token_sums": True},
        {"token_layers": (2,)},
        {"random_weights": 1},
    ]
    runs = [extract(**change) for change in changes]
    assert len({run.info.name for run in runs}) == len(changes)
    assert all(run.computed_shards == 1 for run in runs)


def test_labels_batch_size_and_fewer_layers_compute_nothing(extract):
    first = extract(token_sums=True)
    relabelled = extract(replace(BEES, labels={"kind": "animal"}, row=7))
    fewer = extract(layers=(-2,))
    for run in (relabelled, fewer, extract(batch_tokens=7)):
        assert (run.info.name, run.computed_shards) == (first.info.name, 0)
    assert relabelled.selection.corpus != first.selection.corpus
    assert fewer.selection.layers == (2,)


def test_plain_h5py_reads_a_set_by_its_manifest(clean):
    store, info = clean
    folder = store.root / "sets" / info.name
    manifest = json.loads((folder / "manifest.json").read_text())
    vectors = np.full((900, 32), np.nan)
    for entry in manifest["shards"]:
        assert hashlib.sha256((folder / entry["file"]).read_bytes()).hexdigest() == entry["sha256"]
        with h5py.File(folder / entry["file"]) as file:
            assert (file.attrs["format_version"], len(file["layers/2"])) == (1, entry["rows"])
            vectors[file["example"][:]] = file["layers/2"][:]
    assert manifest["format_version"] == 1
    np.testing.assert_array_equal(store.open_set(info.name).layer(2), vectors)


def test_a_later_format_is_refused_and_left_alone(extract, tmp_path):
    plan = tmp_path / "sets" / extract().info.name / "plan.json"
    later = plan.read_text().replace('"format_version": 1', '"format_version": 3')
    plan.write_text(later)
    with pytest.raises(StoreError, match=r"format version 3.*upgrade"):
        extract()
    assert plan.read_text() == later


def test_an_analysis_cannot_pair_a_set_with_another_corpus(extract, tmp_path):
    store = Store(tmp_path)
    other = store.write_corpus([replace(BEES, spans=(Span(5, 8),))])
    with pytest.raises(InputError, match="was not made from"):
        store.open_selection(Selection(extract().info.name, other, (1,)))


def test_a_layer_that_was_not_kept_is_named(extract, tmp_path):
    with pytest.raises(InputError, match="no vectors at layer 3; it has them at 1, 2"):
        Store(tmp_path).open_set(extract().info.name).layer(3)


def test_names_are_not_paths(tmp_path):
    with pytest.raises(InputError, match="not a name"):
        Store(tmp_path / "store").remove_set("..")
    with pytest.raises(NotFoundError):
        Store(tmp_path / "store").open_set("0123")


@st.composite
def corpora(draw):
    texts = draw(st.lists(st.text(min_size=1, max_size=25), min_size=1, max_size=6))
    examples = []
    for row, text in enumerate(draw(st.lists(st.sampled_from(texts), min_size=1, max_size=12))):
        start = draw(st.integers(0, len(text) - 1))
        span = Span(start, draw(st.integers(start + 1, len(text))))
        examples.append(Example(text, (span,), {"label": draw(st.text(max_size=4))}, row, row + 2))
    return examples


@pytest.mark.slow
@settings(derandomize=True, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck))
@given(corpora())
def test_any_corpus_comes_back_in_order_across_shards(tmp_path, tiny_bert, monkeypatch, examples):
    monkeypatch.setattr(sharding, "_SHARD_TOKENS", (1, 8))
    store, wanted = Store(tmp_path), EmbedSettings(tiny_bert, token_layers=(1,))
    engine = EmbedderEngine(store, "cpu")
    stored, read = store.open_selection(engine.extract(engine.upload(examples), wanted).selection)
    inline = engine.embed(examples, wanted)
    assert read == examples
    assert [target.alignment for target in stored.targets()] == inline.alignments
    assert stored.texts() == list(dict.fromkeys(example.text for example in examples))
    np.testing.assert_allclose(stored.layer(3), inline.layers[3], atol=1e-4)


def test_a_store_keeps_its_id_and_makes_a_new_one_if_that_is_lost(tmp_path):
    first = Store(tmp_path / "a").id
    assert first == Store(tmp_path / "a").id != Store(tmp_path / "b").id
    (tmp_path / "a" / "id" / first).unlink()
    assert Store(tmp_path / "a").id not in ("", first)


def test_a_writer_knows_its_shards_hash_without_reading_it_back(extract, tmp_path, monkeypatch):
    read, file_digest = [], hashlib.file_digest
    monkeypatch.setattr(
        hashlib, "file_digest", lambda f, h: read.append(f.name) or file_digest(f, h)
    )
    folder = tmp_path / "sets" / extract().info.name
    (entry,) = json.loads((folder / "manifest.json").read_text())["shards"]
    assert entry["sha256"] == hashlib.sha256((folder / entry["file"]).read_bytes()).hexdigest()
    assert entry["file"] == f"000000-1-{entry['sha256'][:32]}.h5"
    assert str(folder / entry["file"]) not in read


def test_the_first_plan_of_a_set_stands(clean):
    store, info = clean
    plan = store.set_folder(info.name).plan
    assert store.create_set(replace(plan, shards=plan.shards[::-1])).info() == info
    assert store.set_folder(info.name).plan == plan


def test_a_shard_of_many_targets_stays_within_its_bytes(tmp_path, tiny_bert, monkeypatch):
    monkeypatch.setattr(sharding, "_SHARD_BYTES", 4096)
    engine = EmbedderEngine(Store(tmp_path), "cpu")
    corpus = engine.upload([replace(BEES, text=f"Bees hum {n}.") for n in range(40)])
    name = engine.extract(corpus, EmbedSettings(tiny_bert)).info.name
    sizes = [block.nbytes for _, block in Store(tmp_path).open_set(name).blocks(range(4))]
    assert 2048 < max(sizes) <= 4096
