"""What a run keeps in this machine's store, beside its services' work."""

from contextlib import AbstractContextManager

from polyseme.readers.lookups import keeping_lookups
from polyseme.store import Store
from polyseme_flows.settings import Endpoints


def reading_for(endpoints: Endpoints) -> AbstractContextManager[None]:
    """Files that are read inside it keep their lookups, unless the texts are stored elsewhere."""
    return keeping_lookups(None if endpoints.embedder else Store(endpoints.store).root)
