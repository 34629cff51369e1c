"""The call as a program without polyseme makes it: JSON in, and CSV out."""

import io
import json

import grpc
import pandas as pd
import pytest

from polyseme.store import Store
from polyseme.v1.embedder_pb2 import PredictRequest
from polyseme.v1.embedder_pb2_grpc import EmbedderServiceStub
from polyseme_flows.serving import start_server
from tests.support.heads import Plain, marked

EXAMPLE = marked("The [[seal]] swam.")


@pytest.fixture(scope="module")
def predict(language_model, tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("served"))
    shared = {"model": "tiny", "corpus": store.write_corpus([EXAMPLE])}
    with (
        start_server(["embedder"], store, device="cpu", models={"tiny": language_model()}) as own,
        grpc.insecure_channel(own.address) as channel,
    ):

        def call(kind, settings):
            given = settings if isinstance(settings, str) else json.dumps(shared | settings)
            request = PredictRequest(kind=kind, settings=given, csv=True)
            answers = EmbedderServiceStub(channel).Predict(request)
            return "".join(chunk.csv for answer in answers for chunk in answer.event.tables)

        yield call


def test_absent_settings_have_their_defaults(predict, language_model):
    (found,) = pd.read_csv(io.StringIO(predict("score", {})))["log_probability"]
    assert found == pytest.approx(Plain(language_model()).score(EXAMPLE), abs=2e-4)


@pytest.mark.parametrize(
    ("kind", "settings", "cause"),
    [
        ("scores", {}, "Did you mean score?"),
        ("score", {"corected": True}, "Did you mean corrected?"),
        ("score", {"masking": "all"}, "score.masking"),
        ("score", {"window": -1}, "a window is a number of tokens"),
        ("score", "[1]", "must be a JSON object"),
        ("score", "", "score.model: it is missing"),
        ("top_words", {"top": 10**9}, "from 1 to 1000"),
    ],
)
def test_a_bad_request_is_told_why(predict, kind, settings, cause):
    with pytest.raises(grpc.RpcError) as refusal:
        predict(kind, settings)
    assert refusal.value.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert cause in refusal.value.details()
