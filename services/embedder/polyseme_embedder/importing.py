"""The first import of transformers, which any of an engine's threads may be the one to need."""

import threading

_FIRST = threading.Lock()


def import_transformers() -> None:
    """Call it before importing a module that imports transformers.

    That package puts another object in its own place as its import ends. A thread that has waited
    for the import gets the first, empty one, and a module would keep that for good.
    """
    with _FIRST:
        # The package first: a thread that begins with a part of it can deadlock with another.
        import transformers
        import transformers.models.auto.modeling_auto  # noqa: F401
