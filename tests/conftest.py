import functools
from pathlib import Path

import pytest
from hypothesis.internal.conjecture import providers

from tests.support.flows import prefect_server
from tests.support.heads import save_language_model
from tests.support.models import save_tiny_model
from tests.support.needs import need

pytest_plugins = ["pytester", "tests.support.pace"]


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    need(folder.is_dir(), "the public corpora in ../shared/data (see docs/development.md)")
    return folder


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """The folder of a family's tiny model, saved once."""
    return functools.cache(lambda family: save_tiny_model(tmp_path_factory.mktemp(family), family))


@pytest.fixture(scope="session")
def tiny_bert(tiny_model):
    return tiny_model("bert")


@pytest.fixture(scope="session")
def language_model(tmp_path_factory):
    """The folder of a tiny model with its head, saved once."""

    @functools.cache
    def save(family="gpt2", style="bytes", **changes):
        return save_language_model(tmp_path_factory.mktemp(family), family, style, **changes)

    return save


@pytest.fixture(scope="session")
def prefect_api(tmp_path_factory):
    with prefect_server(tmp_path_factory.mktemp("prefect")) as url:
        yield url


@pytest.fixture(autouse=True)
def private_store(tmp_path, monkeypatch):
    """No test touches the user's own store."""
    monkeypatch.setenv("POLYSEME_STORE", str(tmp_path / "default-store"))
    return tmp_path / "default-store"


@pytest.fixture(scope="session", autouse=True)
def _unnoted_models():
    """Or what a test's store holds would depend on the age of its model. See tests/startup."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("polyseme_embedder.remembering.SETTLED_SECONDS", float("inf"))
        yield


@pytest.fixture(scope="session", autouse=True)
def _same_examples():
    """Hypothesis also draws constants from whichever of our modules the process has imported.

    A seeded test would then get other examples after other tests. It has no setting for that.
    """
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(providers, "is_local_module_file", lambda _: False)
        yield
