"""The analyses behind the explorer, against scikit-learn and SciPy on the stored vectors."""

import numpy as np
import pytest
from scipy.spatial import procrustes
from sklearn.decomposition import PCA
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.neighbors import NearestNeighbors

import polyseme
from polyseme.cli.main import main
from polyseme.errors import CancelledError, InputError, NotFoundError
from polyseme.store import Store
from polyseme_analyzer.engine import AnalyzerEngine
from polyseme_analyzer.mapping import NEIGHBOURS, PLACING, PROJECTION, USES, fitting
from polyseme_analyzer.mapping.requests import (
    NeighboursRequest,
    PlacingRequest,
    ProjectionRequest,
    UsesRequest,
)
from polyseme_flows.idioms.demo import CORPUS
from tests.explore.conftest import SEALS

LAYERS = (0, 1, 2, 3)


@pytest.fixture
def acts(tiny_bert):
    """96 uses, more than the model's width."""
    return polyseme.embed(CORPUS, tiny_bert, device="cpu")


def run(analysis, request, *on_progress):
    return AnalyzerEngine(Store(), "cpu").run(analysis, request, *on_progress).tables


def planes(tables):
    return {n: own[["x", "y"]].to_numpy() for n, own in tables["points"].groupby("layer")}


@pytest.mark.parametrize(
    "examples", [(), tuple(range(5, 25))], ids=["many", "fewer than the width"]
)
def test_pca_is_scikit_learns_and_no_turn_would_bring_layers_closer(acts, examples):
    found = run(PROJECTION, ProjectionRequest(acts.name, LAYERS, examples=examples))
    points, rows = planes(found), list(examples) or slice(None)

    for layer, variance in zip(LAYERS, found["layers"]["variance"], strict=True):
        pca = PCA(2)
        assert procrustes(pca.fit_transform(acts.layer(layer)[rows]), points[layer])[2] < 1e-6
        assert variance == pytest.approx(pca.explained_variance_ratio_.sum(), abs=1e-4)
        assert np.abs(points[layer]).max() == pytest.approx(0.92)
    for layer in LAYERS[:-1]:
        moved = np.linalg.norm(points[layer] - points[layer + 1])
        for angle in np.radians(range(0, 360, 5)):
            turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
            for other in (turn, turn * [1, -1]):
                assert moved <= np.linalg.norm(points[layer] @ other - points[layer + 1]) + 1e-5


def kept_neighbours(vectors, points):
    def nearest(values, metric):
        return NearestNeighbors(n_neighbors=5, metric=metric).fit(values).kneighbors()[1]

    pairs = zip(nearest(vectors, "cosine"), nearest(points, "euclidean"), strict=True)
    return np.mean([len(set(ours) & set(theirs)) / 5 for ours, theirs in pairs])


@pytest.mark.slow
@pytest.mark.parametrize("anchors", [96, 64])
def test_tsne_keeps_more_neighbours_than_pca_and_places_a_use_where_it_lies(
    acts, anchors, monkeypatch
):
    monkeypatch.setattr(fitting, "MOST_ANCHORS", anchors)
    found = run(PROJECTION, ProjectionRequest(acts.name, (2, 3), "tsne"))
    tsne, pca = planes(found), planes(run(PROJECTION, ProjectionRequest(acts.name, (2, 3))))

    assert found["layers"]["anchors"].tolist() == [anchors] * 2
    for layer in (2, 3):
        vectors = acts.layer(layer)
        assert kept_neighbours(vectors, tsne[layer]) > kept_neighbours(vectors, pca[layer]) + 0.1
    if anchors == len(acts):
        shuffled = np.random.default_rng(0).permutation(tsne[3])
        assert np.linalg.norm(tsne[2] - tsne[3]) < np.linalg.norm(tsne[2] - shuffled) / 2

    name = found["layers"]["projection"][0]
    for use in range(0, 96, 12):
        request = PlacingRequest(acts.name, name, (3,), (tuple(acts.layer(3)[use].tolist()),))
        landing = run(PLACING, request)["landings"][["x", "y"]].to_numpy()[0]
        assert landing == pytest.approx(tsne[3][use], abs=0.01)


def test_neighbours_are_those_of_the_full_space(acts):
    vectors = acts.layer(2)
    cosines = cosine_similarity(vectors)[7]
    of_use = run(NEIGHBOURS, NeighboursRequest(acts.name, 2, 7, count=200))["neighbours"]
    given = NeighboursRequest(acts.name, 2, vector=tuple((3 * vectors[7]).tolist()), count=4)

    assert of_use["example"].tolist()[:20] == np.argsort(-cosines)[1:21].tolist()
    assert of_use["cosine"].tolist() == pytest.approx(np.sort(cosines)[-2::-1], abs=5e-5)
    assert run(NEIGHBOURS, given)["neighbours"]["example"].tolist() == [7, *of_use["example"][:3]]


def test_a_use_without_a_vector_keeps_its_place_and_is_on_no_map(tiny_bert):
    name = polyseme.embed(["a [[cat]]", "a [[\u200b]] b", "the [[dog]]"], tiny_bert).name

    assert run(PROJECTION, ProjectionRequest(name, (3,)))["points"]["example"].tolist() == [0, 2]
    assert run(NEIGHBOURS, NeighboursRequest(name, 3, 0))["neighbours"]["example"].tolist() == [2]
    with pytest.raises(InputError, match="example 1 has no vector"):
        run(NEIGHBOURS, NeighboursRequest(name, 3, 1))
    with pytest.raises(InputError, match="t-SNE needs 5 or more uses that have vectors"):
        run(PROJECTION, ProjectionRequest(name, (3,), "tsne"))
    with pytest.raises(InputError, match="is 32 finite numbers"):
        run(NEIGHBOURS, NeighboursRequest(name, 3, vector=(1.0,)))


@pytest.mark.parametrize(("method", "count"), [("pca", 1), ("pca", 6), ("tsne", 6)])
def test_uses_that_are_all_alike_still_get_points(tiny_bert, method, count):
    name = polyseme.embed([f"[[seal]] {n}" for n in range(count)], tiny_bert).name
    points = run(PROJECTION, ProjectionRequest(name, (0,), method))["points"]

    assert np.isfinite(points[["x", "y"]]).all(axis=None)


def test_a_projection_resumes_is_computed_once_and_mends_itself(acts, monkeypatch, capsys):
    fitted, fit = [], fitting.by_pca
    monkeypatch.setattr(fitting, "by_pca", lambda *given: fitted.append(1) or fit(*given))
    request = ProjectionRequest(acts.name, LAYERS)

    def leave(progress):
        if progress.done == 2:
            raise CancelledError("gone")

    with pytest.raises(CancelledError):
        run(PROJECTION, request, leave)
    first = run(PROJECTION, request)["points"]
    assert run(PROJECTION, request, leave)["points"].equals(first)
    assert len(fitted) == len(LAYERS)

    damaged = next((Store().root / "maps").glob("*/pca-*-1/points.npy"))
    damaged.write_bytes(damaged.read_bytes()[:-4] + b"\0\0\0\0")
    assert main(["store", "verify"]) == 1
    assert str(damaged) in capsys.readouterr().out
    assert run(PROJECTION, request)["points"].equals(first)
    assert main(["store", "verify"]) == 0

    assert main(["store", "remove", acts.name]) == 0
    assert not any((Store().root / "maps").iterdir())
    with pytest.raises(NotFoundError):
        run(PROJECTION, request)


def test_the_uses_are_the_corpus_with_its_latest_labels(seals, seal_set, tiny_bert):
    first = run(USES, UsesRequest(seal_set.name))
    seals.write_text(seals.read_text("utf-8").replace("stamp", "mark"), "utf-8")
    polyseme.embed(seals, tiny_bert)

    assert first["texts"]["text"].tolist() == seal_set.rows["text"].tolist()
    assert first["spans"].query("example == 6").to_numpy().tolist() == [[6, 3, 10], [6, 19, 24]]
    assert first["labels"]["sense"].tolist() == [sense for _, sense in SEALS]
    assert "mark" in run(USES, UsesRequest(seal_set.name))["labels"]["sense"].tolist()
    assert run(USES, UsesRequest(seal_set.name, seal_set.corpus))["labels"].equals(first["labels"])
