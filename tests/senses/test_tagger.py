"""The tagger, on planted vectors."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.special import log_softmax

from polyseme.errors import InputError
from polyseme.readers.wordnet import Usage
from polyseme.store import Store
from polyseme_analyzer.tagging.choices import Choices
from polyseme_analyzer.tagging.reliability import calibration_error
from polyseme_analyzer.tagging.training import temperature
from tests.senses.world import ROWS, SENSES, World

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    return World().fit(Store(tmp_path_factory.mktemp("store")))


def accuracy(tables, targets):
    return tables["tagger"].query("task == 'synset' and targets == @targets").iloc[0]


def test_it_finds_the_layer_and_nears_the_best_possible_accuracy(tables):
    world, predicted = World(), tables["tagger_predictions"]
    assert list(tables["tagger_layers"].query("chosen")[["first", "last"]].iloc[0]) == [1, 1]
    # Bayes's rule, with the true means and priors.
    rows = predicted["row"].to_numpy()
    candidates = world.senses[rows, None] // SENSES * SENSES + np.arange(SENSES)
    distances = ((world.layers[1][rows, None] - world.meanings[candidates]) ** 2).sum(axis=2)
    best = (np.log([0.5, 0.3, 0.2]) - distances / 4.5).argmax(axis=1)
    ceiling = np.mean(best == world.senses[rows] % SENSES)
    every = accuracy(tables, "all")
    assert ceiling - 0.08 < every["value"] < ceiling + 0.01
    assert every["value"] == (predicted["predicted_synset"] == predicted["synset"]).mean()
    assert list(every[["value", "baseline"]]) == list(
        tables["senses"].loc[0, ["value", "tagger_baseline"]]
    )
    assert 0.2 < every["gain_low"] < every["value"] - every["baseline"] < every["gain_high"]
    assert calibration_error(tables["tagger_confidence"]) < 0.05


def test_the_baseline_is_the_most_frequent_training_sense(tables):
    senses, test = World().senses, tables["tagger_predictions"]["row"]
    counts = Counter(np.delete(senses, test))
    rivals = [[counts[s // SENSES * SENSES + n] for n in range(SENSES)] for s in senses[test]]
    tops = [(counts[s] == max(own), own.count(max(own))) for s, own in zip(senses[test], rivals)]  # noqa: B905
    # Ties fall by chance, and not to the first sense, which is right half of the time.
    expected = np.mean([top / tied for top, tied in tops])
    assert accuracy(tables, "all")["baseline"] == pytest.approx(expected, abs=0.015)
    assert list(tables["tagger_predictions"]["uses"]) == [counts[s] for s in senses[test]]


@pytest.mark.parametrize(
    ("glosses", "related", "low", "high"),
    [(True, False, 0.55, 1), (False, True, 0.55, 1), (False, False, 0, 0.42)],
    ids=["glosses", "neighbours", "neither"],
)
def test_a_sense_that_training_lacks_is_known_by(tmp_path, glosses, related, low, high):
    world = World(related=related)
    if not glosses:
        world.glosses = np.random.default_rng(1).normal(size=world.glosses.shape)
    unseen = accuracy(world.fit(Store(tmp_path)), "unseen")
    assert unseen["n"] > 100
    assert low < unseen["value"] < high


def test_a_split_sees_neither_wordnets_order_nor_its_counts(tables, tmp_path):
    world = World()
    world.usage = {key: Usage(SENSES - n % SENSES, 7 * n % 50) for n, key in enumerate(world.keys)}
    world.rename(lambda number: f"s{9999 - number}.n.01")
    again = world.fit(Store(tmp_path))
    for name in ("senses", "tagger", "tagger_confidence"):
        pd.testing.assert_frame_equal(again[name], tables[name], atol=1e-4)


def test_test_rows_teach_nothing(tables, tmp_path):
    world, before = World(), tables["tagger_predictions"]
    spoiled = before["row"].to_numpy()[::2]
    world.senses[spoiled] = 0
    for layer in world.layers:
        layer[spoiled] = 50
    after = world.fit(Store(tmp_path))
    pd.testing.assert_frame_equal(after["tagger_layers"], tables["tagger_layers"])
    same = after["tagger_predictions"][1::2]
    pd.testing.assert_frame_equal(same, before[1::2], atol=1e-4)


def test_for_other_text_it_uses_wordnets_counts_and_order(tmp_path):
    world = World()
    # As if the corpus were a part of the one that WordNet counted.
    own = np.bincount(world.senses, minlength=len(world.keys))
    for n, key in enumerate(world.keys):
        world.usage[key] = Usage(1 + n % SENSES, own[n] + (50, 30, 20)[n % SENSES] * (n < 450))
    biases = world.fit(Store(tmp_path), "")["senses"].set_index("key")["bias"][world.keys]
    biases, unseen = biases.to_numpy().reshape(-1, SENSES), ~own.reshape(-1, SENSES).any(axis=1)
    for part in (slice(150), slice(150, None)):
        first, _, last = biases[part][unseen[part]].mean(axis=0)
        assert first > last + 0.3


def test_the_softmax_and_the_temperature_are_those_of_a_dense_table():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(ROWS, 4)).astype("f")
    choices = Choices.of_runs(np.zeros(ROWS, int), np.full(ROWS, 4))
    assert choices.log_softmax(scores.ravel()) == pytest.approx(
        log_softmax(scores, 1).ravel(), abs=1e-5
    )
    assert list(choices.sense[choices.best(scores.ravel())]) == list(scores.argmax(axis=1))
    drawn = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    right = choices.sense == drawn[choices.target]
    assert temperature(2 * scores.ravel(), choices, right) == pytest.approx(2, abs=0.15)


def test_a_corpus_with_no_ambiguous_target_is_refused(tmp_path):
    world = World()
    world.keys[0], world.senses[:] = "only%1:05:00::", 0
    with pytest.raises(InputError, match="lemma has several senses"):
        world.fit(Store(tmp_path))
