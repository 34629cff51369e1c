"""Finding senses in planted vectors, whose answer is known."""

from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial.distance import cosine
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score

from polyseme.activations import Selection
from polyseme.analyses import Selected
from polyseme.corpus import Example, Span
from polyseme.progress import silent
from polyseme_analyzer.induction import word
from polyseme_analyzer.induction.analysis import induce
from polyseme_analyzer.induction.distances import Distances, directions
from polyseme_analyzer.induction.forms import told_by_form
from polyseme_analyzer.induction.requests import InductionOptions, InductionRequest

WIDTH = 96


def planted(*sizes, apart=1.2, seed=0):
    rng = np.random.default_rng(seed)
    senses = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    centres = rng.normal(size=WIDTH) + apart * rng.normal(size=(len(sizes), WIDTH))
    return centres[senses] + rng.normal(size=(len(senses), WIDTH)), senses


def analysed(vectors, texts=None, words="w", groups=None, **options):
    texts = texts or [f"w a{n} b{n}" for n in range(len(vectors))]
    words, labels = np.broadcast_to(words, len(texts)), groups or texts
    examples = [
        Example(text, (Span(0, text.index(" ")),), {"word": str(own), "book": str(group)})
        for text, own, group in zip(texts, words, labels, strict=True)
    ]
    stored = SimpleNamespace(kept=np.arange(len(texts)), layer={3: np.float32(vectors)}.__getitem__)
    selection, group = Selection("", "", (0, 3)), "book" if groups else ""
    request = InductionRequest(selection, "word", group, 0, InductionOptions(**options))
    tables = induce(Selected(stored, examples), request, silent).tables
    return SimpleNamespace(**tables, word=tables["word_clusters"].iloc[0])


@pytest.mark.parametrize("sizes", [(20,), (150,), (14, 6), (140, 8), (40, 30, 20, 10, 6)])
def test_the_planted_senses_are_found_and_numbered_from_the_largest(sizes):
    vectors, senses = planted(*sizes)
    found = analysed(vectors)
    assert list(found.clusters["cluster"]) == list(senses + 1)
    assert tuple(found.cluster_summary["n"]) == sizes
    assert found.word["stability"] > 0.9
    assert found.cluster_summary["stability"].min() > 0.8


def test_the_separation_of_a_refused_split_is_the_setting_that_shows_it():
    vectors, senses = planted(30, 20)
    separation = analysed(vectors, separation=50).word["separation"]
    assert analysed(vectors, separation=separation + 1e-6).word["clusters"] == 1
    barely = analysed(vectors, separation=separation - 1e-6)
    assert adjusted_rand_score(senses, barely.clusters["cluster"]) == 1
    assert barely.word["stability"] < 0.7
    assert 0 < barely.word["same_number"] < 0.7

    roots = np.sign(vectors) * np.abs(vectors) ** 0.5
    means = {
        (a, b): np.mean(
            [cosine(x, y) for x in roots[senses == a] for y in roots[senses == b] if any(x != y)]
        )
        for a, b in [(0, 0), (0, 1), (1, 1)]
    }
    assert separation == pytest.approx(means[0, 1] / max(means[0, 0], means[1, 1]) - 1 - 0.3 / 20)


def test_a_long_cloud_is_one_cluster_and_its_two_ends_are_two():
    rng = np.random.default_rng(0)
    along = rng.normal(size=300)
    vectors = planted(300)[0] + along[:, None] * rng.normal(size=WIDTH)
    assert analysed(vectors[:100]).word["clusters"] == 1
    assert analysed(vectors[np.abs(along) > 1]).word["clusters"] == 2


def test_a_few_huge_dimensions_do_not_hide_the_senses():
    vectors, senses = planted(30, 20)
    vectors[:, :2] = 60 + 15 * np.random.default_rng(1).normal(size=(50, 2))
    assert list(analysed(vectors).clusters["cluster"]) == list(senses + 1)


def test_near_copies_and_rows_of_one_group_are_no_sense():
    sentences = np.repeat(np.arange(8), 5)
    vectors = planted(8)[0][sentences] + 0.1 * planted(40, seed=1)[0]
    assert analysed(vectors).word["clusters"] == 8
    copies = [f"w a{n} b{n} c{n} d{row}" for row, n in enumerate(sentences)]
    for found in (analysed(vectors, copies), analysed(vectors, groups=list(sentences))):
        assert (found.word["clusters"], found.word["n_independent"]) == (1, 8)


def test_sentences_from_one_template_can_have_senses():
    texts = [f"w is in the a{n}" for n in range(20)]
    assert analysed(planted(10, 10)[0], texts).word["clusters"] == 2


def test_uses_beyond_the_sample_join_the_nearest_cluster(monkeypatch):
    monkeypatch.setattr(word, "MOST_USES", 60)
    vectors, senses = planted(300, 150, 50)
    found = analysed(vectors)
    assert found.word["n_independent"] == 60
    assert list(found.clusters["cluster"]) == list(senses + 1)


def test_a_word_depends_on_no_other_and_too_few_or_equal_vectors_are_one_cluster():
    vectors, alone = planted(14, 6)[0], analysed(planted(14, 6)[0])
    others = np.vstack([planted(3, 2)[0], np.ones((8, WIDTH)), np.zeros((7, WIDTH))])
    words = ["few"] * 4 + ["once"] + ["equal"] * 8 + ["zero"] * 7 + ["w"] * 20
    found = analysed(np.vstack([others, vectors]), words=words)
    assert list(found.word_clusters["clusters"]) == [1, 1, 1, 1, 2]
    assert list(found.word_clusters["stability"].isna()) == [True, True, False, False, False]
    assert found.word_clusters.iloc[-1].equals(alone.word)
    assert np.isfinite(found.clusters[["x", "y", "typicality"]]).all(axis=None)


def test_the_plane_is_that_of_the_principal_components_and_typical_uses_are_central():
    vectors, senses = planted(20, 12, 8)
    uses, units = analysed(vectors).clusters, directions(np.float32(vectors))
    expected = PCA(2, svd_solver="full").fit_transform(units)
    np.testing.assert_allclose(uses[["x", "y"]].abs(), np.abs(expected), atol=1e-8)
    central = [np.mean(units[senses == s] @ u) for u, s in zip(units, senses, strict=True)]
    np.testing.assert_allclose(uses["typicality"], central)


def test_mean_distances_leave_out_pairs_of_one_group():
    units = directions(planted(12)[0])
    groups, clusters = np.arange(12) // 3, np.array([0, 0, 1] * 4)
    between = Distances.of(units, groups).between(clusters)
    for a, b in product(range(2), repeat=2):
        pairs = product(np.flatnonzero(clusters == a), np.flatnonzero(clusters == b))
        own = [cosine(units[i], units[j]) for i, j in pairs if groups[i] != groups[j]]
        assert between[a, b] == pytest.approx(np.mean(own))


@pytest.mark.parametrize(
    ("forms", "told"),
    [
        ("aaaaaabbbb", 1),
        ("aaaaaaaaaa", 0),
        ("abcdefghij", 0),
        ("aaabbbccdd", 1),
        ("aaaaaaabbb", 0.75),
    ],
)
def test_forms_tell_clusters_only_if_they_recur(forms, told):
    assert told_by_form(list(forms), np.array([0] * 6 + [1] * 4)) == told
