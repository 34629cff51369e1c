"""Ask the hub about a command's models while the command imports and reads."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from polyseme.errors import PolysemeError
from polyseme.models.names import HUB_NAME
from polyseme_flows.settings import Endpoints


@contextmanager
def finding_ahead(models: Iterable[str], endpoints: Endpoints) -> Iterator[None]:
    """The catalog remembers which commit it was told, so the embedder need not wait for that.

    It is asked in every run, since a branch may have moved.
    """
    # A name without an organisation may be a checkpoint's, which is no business of the hub's.
    names = [n for n in models if "/" in n and HUB_NAME.fullmatch(n) and not Path(n).exists()]
    if endpoints.embedder or not names:
        yield
        return
    # Two threads that import one package can deadlock, so what both need comes first.
    from huggingface_hub import hf_hub_download  # noqa: F401

    from polyseme.models.catalog import Catalog

    def find() -> None:
        for name in names:
            # The embedder will meet the same fault, and report it.
            with suppress(PolysemeError):
                Catalog().find(name)

    finder = threading.Thread(target=find, name="polyseme-find", daemon=True)
    finder.start()
    yield
    finder.join()
