"""The analyzer's figures on planted vectors, against SciPy, scikit-learn and naive loops."""

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import RidgeCV
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import paired_cosine_distances
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from polyseme.errors import InputError
from polyseme.store import Store
from polyseme_analyzer.correlation import Against, spearman
from polyseme_analyzer.engine import AnalyzerEngine
from polyseme_analyzer.relatedness import RELATEDNESS
from polyseme_analyzer.relatedness.agreement import agreement
from polyseme_analyzer.relatedness.pairs import word_groups
from polyseme_analyzer.relatedness.requests import RelatednessRequest
from polyseme_flows.steps.tables import of
from tests.probe.planted import examples, plant

PAIRS, WORDS = 120, 15
WORD = np.arange(PAIRS) % WORDS


def drawn(seed, noises=(9, 1, 0.5)):
    """Ratings, and layers with ever less noise. One loud dimension says nothing."""
    rng = np.random.default_rng(seed)
    ratings, layers = rng.random(PAIRS).round(1), []
    for noise in noises:
        first, other, error = rng.normal(size=(3, PAIRS, 24))
        second = ratings[:, None] * first + (1 - ratings[:, None]) * other + noise * error / 2
        layer = np.stack([first, second], axis=1).reshape(-1, 24) + 1
        layer[:, 0] = 12 * rng.normal(size=2 * PAIRS)
        layers.append(layer.astype(np.float32))
    return ratings, layers


def cosines(layer):
    return (1 - paired_cosine_distances(*np.float64([layer[::2], layer[1::2]]))).round(6)


def jackknife(statistic):
    left_out = np.array([statistic(word != WORD) for word in range(WORDS)])
    return np.sqrt((WORDS - 1) * left_out.var())


@pytest.fixture
def related(tmp_path):
    """Each file is its ratings, and then each model's layers."""
    store = Store(tmp_path / "store")

    def planted(part, ratings, *models):
        rows = examples(np.repeat(ratings, 2), groups=np.repeat(WORD, 2), part=part)
        return tuple(plant(store, rows, layers) for layers in models)

    def run(train, test=None):
        tested = planted("test", *test) if test else ()
        request = RelatednessRequest(planted("train", *train), "y", "g", test=tested)
        return AnalyzerEngine(store, "cpu").run(RELATEDNESS, request).tables

    return run


def test_each_layer_has_scipys_correlations_and_an_interval_over_words(related):
    ratings, layers = drawn(0)
    tables = related((ratings, layers))
    for row, layer in zip(tables["relatedness"].itertuples(), layers, strict=True):
        plain, scaled = cosines(layer), cosines(StandardScaler().fit_transform(layer))
        assert row.spearman == pytest.approx(stats.spearmanr(plain, ratings).statistic)
        assert row.pearson == pytest.approx(stats.pearsonr(plain, ratings).statistic)
        expected = stats.spearmanr(scaled, ratings).statistic
        assert row.spearman_standardised == pytest.approx(expected, abs=1e-3)
    assert row.spearman_standardised > row.spearman + 0.3
    assert (row.n, row.words) == (PAIRS, WORDS)
    last = of(tables["cosines"], layer=2)
    assert list(last["cosine"]) == pytest.approx(plain, abs=2e-6)


def test_words_that_err_together_widen_the_interval():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(2, WORDS))[:, WORD] + 0.3 * rng.normal(size=(2, PAIRS))
    y = y.round()

    def fisher(kept):
        return np.arctanh(stats.spearmanr(x[kept], y[kept]).statistic)

    reach = stats.t.ppf(0.975, WORDS - 1) * jackknife(fisher)
    found, alone = spearman(x, y, WORD), spearman(x, y)
    assert found == pytest.approx(np.tanh(fisher(WORD >= 0) + np.array([0, -reach, reach])))
    assert found.high - found.low > 2 * (alone.high - alone.low)


def test_a_correlation_that_cannot_be_known_is_not_given():
    assert np.isnan(spearman([1] * 9, range(9))).all()
    assert np.isnan(spearman(range(9), range(9), [0] * 9)[1:]).all()
    perfect = spearman(range(9), range(9))
    assert perfect.low < 0.95 < perfect.high
    against = Against(range(9))
    assert np.isnan(against.difference(*[against.replicates(range(9))] * 2).p)


def test_models_and_layers_are_subtracted_on_the_same_pairs(related):
    ratings, layers = drawn(0)
    deep = [layers[0], *(layer[:, 1:] for layer in (layers[0], layers[1], layers[1], layers[2]))]
    deep[0] = deep[1]
    table = related((ratings, layers, deep))["differences"]
    models = of(table, comparison="models")
    assert list(models["minus_layer"]) == [0, 0, 1, 1, 2]

    def gap(kept):
        new, old = (cosines(own[-1])[kept] for own in (deep, layers))
        return stats.spearmanr(new, ratings[kept])[0] - stats.spearmanr(old, ratings[kept])[0]

    row, error = models.iloc[-1], jackknife(gap)
    assert row["difference"] == pytest.approx(gap(WORD >= 0))
    assert row["high"] - row["difference"] == pytest.approx(stats.t.ppf(0.975, WORDS - 1) * error)
    assert row["p_raw"] == pytest.approx(2 * stats.t.sf(row["difference"] / error, WORDS - 1))
    within = of(table, comparison="layers", model=0)
    assert within["p"].min() == pytest.approx(min(1, 3 * within["p_raw"].min()))


def test_all_that_is_fitted_comes_from_the_training_pairs(related):
    (known, train), (unseen, test) = drawn(1), drawn(2, noises=(9, 0.5, 9))
    known, unseen, test = known > 0.5, unseen > 0.5, [layer + 2 for layer in test]
    train, test = ([layer[:, 1:] for layer in own] for own in (train, test))
    tables = related((known * 1, train), (unseen * 1, test))
    layers = tables["relatedness"]
    assert list(layers["chosen"]) == [False, False, True]
    assert layers["auc"].idxmax() == 1
    for row, fitted, scored in zip(layers.itertuples(), train, test, strict=True):
        best = max(np.mean((cosines(fitted) > cut) == known) for cut in [-2, *cosines(fitted)])
        assert row.accuracy_fitted == best == np.mean((cosines(fitted) > row.threshold) == known)
        assert row.accuracy == np.mean((cosines(scored) > row.threshold) == unseen)
        assert row.auc == pytest.approx(roc_auc_score(unseen, cosines(scored)))

    scalers = [StandardScaler().fit(np.float64(layer)) for layer in train]
    x, new = (
        np.transpose([cosines(s.transform(layer)) for s, layer in zip(scalers, own, strict=True)])
        for own in (train, test)
    )
    ridge = make_pipeline(StandardScaler(), RidgeCV(np.logspace(0, 4, 9))).fit(x, known)
    same = ridge.predict(new) > np.quantile(ridge.predict(x), 1 - known.mean())
    assert list(tables["pairs"]["same_combined"]) == list(same)
    assert tables["combined"]["auc"][0] == pytest.approx(roc_auc_score(unseen, ridge.predict(new)))


def test_without_test_pairs_no_word_helps_to_score_itself(related):
    ratings, layers = drawn(3, noises=[9] * 12)
    labels = (ratings > 0.5) * 1
    flipped = np.where(WORD == 0, 1 - labels, labels)
    before, after = (related((own, layers)) for own in (labels, flipped))
    same = np.isclose(before["pairs"]["combined"], after["pairs"]["combined"])
    assert same[WORD == 0].all()
    assert same.mean() < 0.2
    found = before["relatedness"]
    assert found["accuracy"].mean() < found["accuracy_fitted"].mean() - 0.02


def test_a_layer_that_knows_nothing_gives_the_most_frequent_label(related):
    labels = np.random.default_rng(0).permutation(PAIRS) % 2
    row = related((labels, [np.ones((2 * PAIRS, 4))]))["relatedness"].iloc[0]
    assert (row["accuracy"], row["auc"]) == (0.5, 0.5)
    assert np.isnan(row["spearman"])


def test_raters_agreement_is_krippendorffs_published_example():
    # "Computing Krippendorff's Alpha-Reliability", the example with four observers.
    units = [
        "111",
        "2232",
        "3333",
        "3333",
        "2222",
        "1234",
        "4444",
        "1121",
        "2222",
        "555",
        "11",
        "3",
    ]
    singles = [[float(digit) for digit in unit] for unit in units]
    found = agreement(singles, range(12))
    assert found["alpha"] == pytest.approx(0.815, abs=5e-4)
    each = [(v, (sum(own) - v) / (len(own) - 1)) for own in singles[:-1] for v in own]
    assert found["spearman"] == pytest.approx(stats.spearmanr(each).statistic)
    assert (found["n"], found["ratings"]) == (11, 40)
    assert agreement([[1.0], []], [0, 1]) is None


def test_pairs_of_two_words_join_them():
    assert list(word_groups([*"ab", *"cc", *"bd", *"dd"])) == [0, 1, 0, 0]


@pytest.mark.parametrize(
    ("rating", "message"), [("T", "holds 'T', which is no number"), ("1", "unlike ratings")]
)
def test_the_analyzer_refuses_ratings_that_it_cannot_use(related, rating, message):
    with pytest.raises(InputError, match=message):
        related(([rating] * PAIRS, drawn(0)[1]))
