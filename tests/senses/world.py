"""A made-up language in which vectors hold a sense's meaning, and WordNet tells of it too."""

from collections import Counter
from dataclasses import replace

import numpy as np

from polyseme.corpus import Example, Span
from polyseme.readers.wordnet import Synset, Usage, WordNet
from polyseme_analyzer.engine import AnalyzerEngine
from polyseme_analyzer.tagging import FIT_TAGGER
from polyseme_analyzer.tagging.requests import FitTagger
from polyseme_flows.senses.glosses import gloss_corpus
from tests.probe.planted import plant

LEMMAS, SENSES, FAMILIES, WIDTH, ROWS = 300, 3, 12, 16, 2400


class World:
    """Each sense lies near its hypernym. Only layer 1 of three holds any of that."""

    def __init__(self, *, related=True):
        rng = np.random.default_rng(0)
        families = rng.integers(FAMILIES, size=LEMMAS * SENSES)
        self.meanings = rng.normal(size=(FAMILIES, WIDTH))[families]
        self.meanings += 0.3 * rng.normal(size=self.meanings.shape)
        self.keys = [f"w{n // SENSES}%1:05:{n % SENSES:02}::" for n in range(len(families))]
        parents = [(f"family{own}.n.01",) * related for own in families]
        self.synsets = [
            Synset(f"s{n}.n.01", f"noun.{n % 2}", own, (key.partition("%")[0],), f"gloss {n}")
            for n, (key, own) in enumerate(zip(self.keys, parents, strict=True))
        ]
        self.usage = {key: Usage(1 + n % SENSES, 0) for n, key in enumerate(self.keys)}
        weights = 1 / np.arange(3, 3 + LEMMAS)
        lemmas = rng.choice(LEMMAS, ROWS, p=weights / weights.sum())
        self.senses = SENSES * lemmas + rng.choice(SENSES, ROWS, p=[0.5, 0.3, 0.2])
        self.layers = list(4 * rng.normal(size=(3, ROWS, WIDTH)))
        self.layers[1] = self.meanings[self.senses] + 1.5 * rng.normal(size=(ROWS, WIDTH))
        # In another space than the targets, as another model's would be.
        self.glosses = self.meanings @ rng.normal(size=(WIDTH, 10))

    def rename(self, name):
        self.synsets = [replace(own, name=name(n)) for n, own in enumerate(self.synsets)]

    def examples(self):
        for row, sense in enumerate(self.senses):
            synset = self.synsets[sense]
            labels = {
                "document": f"d{row % 40}",
                "lemma": synset.lemmas[0],
                "sense_key": self.keys[sense],
                "synset": synset.name,
                "supersense": synset.supersense,
                "hypernyms": " ".join(synset.hypernyms),
                "lemma_senses": str(SENSES),
            }
            word = synset.lemmas[0]
            yield Example(f"{word} {row}", (Span(0, len(word)),), labels, row)

    def fit(self, store, split="random"):
        by_key = dict(zip(self.keys, self.synsets, strict=True))
        wordnet = WordNet(by_key, {own.name: own for own in self.synsets}, Counter(), self.usage)
        described = gloss_corpus(wordnet).examples
        order = [self.keys.index(example.labels["keys"]) for example in described]
        glosses = plant(store, described, [self.glosses[order]])
        request = FitTagger(plant(store, list(self.examples()), self.layers), glosses, split)
        return AnalyzerEngine(store, "cpu").run(FIT_TAGGER, request).tables
