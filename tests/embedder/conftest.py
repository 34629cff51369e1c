import json
from importlib import util
from pathlib import Path

import pytest

from polyseme.store import Store
from polyseme_embedder.engine import EmbedderEngine
from tests.support.models import TOKENIZERS
from tests.support.needs import need


@pytest.fixture
def engine(tmp_path):
    return EmbedderEngine(Store(tmp_path / "store"), "cpu")


@pytest.fixture(scope="session", params=list(TOKENIZERS))
def family(request):
    """WordPiece, byte-level BPE, SentencePiece, a decoder and an encoder-decoder."""
    return request.param


@pytest.fixture
def model(family, tiny_model):
    return tiny_model(family)


@pytest.fixture
def profiled(tmp_path, monkeypatch):
    """Gives what ONNX Runtime has run in the sessions made since the last call, by its own profile.

    That is each operator's name, with the shape of its first input.
    """
    need(util.find_spec("onnxruntime"), "polyseme's extra `onnx`")
    import onnxruntime

    sessions, make = [], onnxruntime.InferenceSession

    def watched(graph, options, **more):
        options.enable_profiling = True
        options.profile_file_prefix = str(tmp_path / f"profile-{len(sessions)}")
        sessions.append(make(graph, options, **more))
        return sessions[-1]

    def operators():
        events = [e for s in sessions for e in json.loads(Path(s.end_profiling()).read_text())]
        sessions.clear()
        nodes = (event["args"] for event in events if event["cat"] == "Node")
        return [
            (
                node["op_name"],
                next((s for one in node["input_type_shape"] for s in one.values()), 0),
            )
            for node in nodes
        ]

    monkeypatch.setattr(onnxruntime, "InferenceSession", watched)
    return operators
