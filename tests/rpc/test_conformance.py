"""One suite for engines and clients. Each is compared with an engine on a store of its own."""

import inspect
import random
from contextlib import ExitStack
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from polyseme import __version__
from polyseme.activations import EmbedSettings, Selection, Token
from polyseme.corpus import Example, Span
from polyseme.errors import InputError, ModelError, NotFoundError, PolysemeError
from polyseme.protocols import Analyzer, Embedder, ServiceInfo
from polyseme.requests.prediction import CheckHead, Score, TopWords
from polyseme.rpc.analyzer_client import AnalyzerClient
from polyseme.rpc.embedder_client import EmbedderClient
from polyseme.store import Store
from polyseme_analyzer.contrast.requests import Contrast
from polyseme_analyzer.engine import AnalyzerEngine
from polyseme_embedder.catalog import Catalog
from polyseme_embedder.engine import EmbedderEngine
from polyseme_flows.serving import SERVICES, start_server
from tests.support.models import plain_states

SETTINGS = EmbedSettings("tiny", token_sums=True)
MIXED = "😀 Ça a l’air d’un poisson, 大きな魚\x00 שלום"
EXAMPLES = [
    Example("She sat by the bank.", (Span(15, 19),), {"z": "river", "a": ""}, 0, 2),
    Example(MIXED, (Span(2, 4), Span(18, 25)), {"é": "魚"}, 1, 3, Span(0, 26)),
    Example("She sat by the bank.", (Span(4, 7),), {}, 2, 4),
    Example("a \u200b b", (Span(2, 3),), {}, 3, 5),
]


def idiom_examples():
    draw = random.Random(0)
    words = ["today", "we", "saw", "that", "old", "river", "office", "near", "again", "quietly"]
    examples = []
    for row in range(48):
        first, second = [("big", "fish"), ("cold", "feet")][row % 2]
        before = " ".join(draw.sample(words, 3)) + " "
        text = f"{before}{first} {second} {' '.join(draw.sample(words, 3))}."
        usage = ["literal", "idiomatic"][row // 2 % 2]
        labels = {"expression": f"{first} {second}", "usage": usage, "occurrence": str(row)}
        for start, word in [(len(before), first), (len(before) + len(first) + 1, second)]:
            examples.append(Example(text, (Span(start, start + len(word)),), labels, row))
    return examples


def engines(store, models):
    catalog = Catalog(models, allow_paths=False)
    return SimpleNamespace(
        embedder=EmbedderEngine(store, "cpu", catalog),
        analyzer=AnalyzerEngine(store, "cpu"),
        store=store,
    )


@pytest.fixture(scope="module")
def models(language_model, tiny_bert):
    """The first has no head."""
    return {"tiny": tiny_bert, "causal": language_model(auto="AutoModel")}


@pytest.fixture(scope="module")
def reference(tmp_path_factory, models):
    return engines(Store(tmp_path_factory.mktemp("reference")), models)


@pytest.fixture(scope="module", params=["engine", "client"])
def subject(request, tmp_path_factory, models):
    store = Store(tmp_path_factory.mktemp(request.param))
    if request.param == "engine":
        yield engines(store, models)
        return
    with ExitStack() as stack:
        server = start_server(SERVICES, store, device="cpu", models=models)
        address = stack.enter_context(server).address
        yield SimpleNamespace(
            embedder=stack.enter_context(EmbedderClient(address)),
            analyzer=stack.enter_context(AnalyzerClient(address)),
            store=store,
        )


def extract(services, examples=EXAMPLES, settings=SETTINGS, **options):
    return services.embedder.extract(services.embedder.upload(examples), settings, **options)


def assert_same_array(actual, expected):
    np.testing.assert_array_equal(actual, expected, strict=True)
    assert actual.flags.writeable


def test_every_call_of_the_protocols_is_there(subject):
    for protocol, service in [(Embedder, subject.embedder), (Analyzer, subject.analyzer)]:
        for name in (name for name in vars(protocol) if not name.startswith("_")):
            expected = list(inspect.signature(getattr(protocol, name)).parameters)[1:]
            assert list(inspect.signature(getattr(service, name)).parameters) == expected


def test_info(subject):
    for name in ("embedder", "analyzer"):
        expected = ServiceInfo(name, __version__, subject.store.id, "cpu")
        assert getattr(subject, name).info() == expected


def test_describe(subject, reference):
    model = subject.embedder.describe("tiny")
    assert model == reference.embedder.describe("tiny")
    assert (model.depth, model.width) == (3, 32)


def test_tokenize(subject, reference):
    texts = ["The bank", "", MIXED]
    tokens = subject.embedder.tokenize("tiny", texts)
    assert tokens == reference.embedder.tokenize("tiny", texts)
    assert tokens[0][1].piece == "bank"
    assert tokens[:2] == [[Token("the", 0, 3), Token("bank", 4, 8)], []]
    assert subject.embedder.tokenize("tiny", []) == []


def test_align(subject, reference):
    alignments = subject.embedder.align(EXAMPLES, SETTINGS)
    assert alignments == reference.embedder.align(EXAMPLES, SETTINGS)
    assert [bool(alignment.reason) for alignment in alignments] == [False, False, False, True]
    assert subject.embedder.align([], SETTINGS) == []


@pytest.mark.parametrize(
    ("examples", "settings"),
    [
        (EXAMPLES, SETTINGS),
        (EXAMPLES, EmbedSettings("tiny", (-1, 0), "last", special_tokens=False, window=6)),
        (EXAMPLES, EmbedSettings("tiny", random_weights=0)),
        (EXAMPLES[3:], SETTINGS),
        ([], SETTINGS),
    ],
    ids=["defaults", "options", "seed 0", "all skipped", "none"],
)
def test_embed(subject, reference, examples, settings):
    actual = subject.embedder.embed(examples, settings)
    expected = reference.embedder.embed(examples, settings)
    assert (actual.alignments, actual.warnings) == (expected.alignments, expected.warnings)
    assert list(actual.layers) == list(expected.layers)
    for layer, vectors in expected.layers.items():
        assert_same_array(actual.layers[layer], vectors)


def test_vectors_are_those_of_plain_transformers(subject, tiny_bert):
    tokens, states = plain_states(tiny_bert, EXAMPLES[0].text)
    vectors = subject.embedder.embed(EXAMPLES[:1], SETTINGS).layers[2]
    np.testing.assert_allclose(vectors[0], states[2, tokens.index("bank")], atol=1e-5)


def test_upload_keeps_every_field_and_the_order_of_labels(subject, reference):
    name = subject.embedder.upload(EXAMPLES)
    assert name == reference.embedder.upload(EXAMPLES)
    stored = subject.store.read_corpus(name)
    assert stored == EXAMPLES
    assert list(stored[0].labels) == ["z", "a"]


def test_the_life_of_a_set(subject, reference):
    examples, settings = EXAMPLES[1:], replace(SETTINGS, layers=(1, -1), token_layers=(1,))
    reports, expected_reports = [], []
    made = extract(subject, examples, settings, on_progress=reports.append)
    assert made == extract(reference, examples, settings, on_progress=expected_reports.append)
    assert reports == expected_reports
    assert reports[-1].done == reports[-1].total == made.computed_shards == 1
    assert extract(subject, examples, settings).computed_shards == 0

    name, embedder = made.info.name, subject.embedder
    assert embedder.get_set(name) == made.info
    assert made.info in embedder.list_sets()
    assert embedder.read_alignments(name) == reference.embedder.read_alignments(name)
    assert_same_array(embedder.read_layer(name, 3), reference.embedder.read_layer(name, 3))
    assert_same_array(embedder.read_layer(name, -1), embedder.read_layer(name, 3))

    for services in (subject, subject, reference):
        services.embedder.delete_set(name)
    assert name not in [info.name for info in embedder.list_sets()]


@pytest.mark.parametrize("protocol", ["standard", "paper"])
@pytest.mark.parametrize("analysis", ["similarity", "separability", "cohesion"])
def test_analyses(subject, reference, analysis, protocol):
    settings = replace(SETTINGS, layers=(0, 3), token_layers=(3,))

    def run(services):
        reports = []
        selection = extract(services, idiom_examples(), settings).selection
        request = Contrast(selection, ("idiomatic", "literal"), protocol, resamples=20, seed=3)
        return getattr(services.analyzer, analysis)(request, reports.append), reports

    (actual, reports), (expected, expected_reports) = run(subject), run(reference)
    assert reports == expected_reports
    assert actual.warnings == expected.warnings
    assert list(actual.tables) == list(expected.tables)
    assert len(actual.tables[analysis])
    for name, table in expected.tables.items():
        pd.testing.assert_frame_equal(actual.tables[name], table, check_exact=True)


@pytest.mark.parametrize(
    ("kind", "choices"), [(CheckHead, {}), (Score, {"corrected": True}), (TopWords, {"top": 3})]
)
def test_predictions(subject, reference, kind, choices):
    def run(services):
        # A corpus for each subject, or the reference would have no progress to report again.
        examples, reports = [*EXAMPLES, Example(subject.store.id, (Span(0, 9),))], []
        request = kind(model="causal", corpus=services.embedder.upload(examples), **choices)
        return services.embedder.predict(request, reports.append), reports

    (actual, reports), (expected, expected_reports) = run(subject), run(reference)
    assert (reports, list(actual.tables)) == (expected_reports, list(expected.tables))
    assert actual.warnings == expected.warnings != []
    assert bool(reports) == (kind is not CheckHead)
    for name, table in expected.tables.items():
        pd.testing.assert_frame_equal(actual.tables[name], table, check_exact=True)


class Guess(Score):
    kind = "guess"


def analyse(services, analysis="similarity", examples=None, **changes):
    selection = extract(services, examples or idiom_examples()).selection
    return getattr(services.analyzer, analysis)(Contrast(replace(selection, **changes)))


MISTAKES = {
    "a path": (ModelError, lambda s: s.embedder.describe(str(s.store.root.parent))),
    "a layer": (InputError, lambda s: s.embedder.embed(EXAMPLES, EmbedSettings("tiny", (4,)))),
    "a window": (InputError, lambda s: s.embedder.align(EXAMPLES, replace(SETTINGS, window=1))),
    "no examples": (InputError, lambda s: s.embedder.upload([])),
    "no corpus": (NotFoundError, lambda s: s.embedder.extract("absent", SETTINGS)),
    "a corpus path": (InputError, lambda s: s.embedder.extract("../é", SETTINGS)),
    "no head": (ModelError, lambda s: s.embedder.predict(CheckHead(model="tiny"))),
    "a kind": (InputError, lambda s: s.embedder.predict(Guess(model="causal"))),
    "none to score": (
        NotFoundError,
        lambda s: s.embedder.predict(Score(model="causal", corpus="a")),
    ),
    "a path to score": (
        InputError,
        lambda s: s.embedder.predict(Score(model="causal", corpus="..")),
    ),
    "no set": (NotFoundError, lambda s: s.embedder.get_set("absent")),
    "no alignments": (NotFoundError, lambda s: s.embedder.read_alignments("absent")),
    "no such layer": (InputError, lambda s: s.embedder.read_layer(extract(s).info.name, 9)),
    "a set path": (InputError, lambda s: s.embedder.delete_set("../corpora")),
    "no layers": (InputError, lambda s: analyse(s, layers=())),
    "no labels": (InputError, lambda s: analyse(s, "separability", EXAMPLES)),
    "no vectors": (
        NotFoundError,
        lambda s: s.analyzer.cohesion(Contrast(Selection("absent", "absent", (0,)))),
    ),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_errors(subject, reference, mistake):
    error_type, call = MISTAKES[mistake]
    with pytest.raises(error_type) as actual:
        call(subject)
    with pytest.raises(PolysemeError) as expected:
        call(reference)
    assert (actual.type, str(actual.value)) == (expected.type, str(expected.value))


def test_a_real_model_folder_is_refused_by_its_path(subject, tiny_bert):
    with pytest.raises(ModelError, match="takes no paths"):
        subject.embedder.describe(tiny_bert)


def test_an_error_in_the_callback_reaches_the_caller_unchanged(subject):
    def interrupt(progress):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        extract(subject, EXAMPLES[:1], on_progress=interrupt)
