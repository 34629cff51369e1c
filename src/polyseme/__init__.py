"""What each layer of a language model knows about a word in context.

Its names come from entry points: a function for each study, and the group ``polyseme.api``. They
are imported on first use, so that ``import polyseme`` loads neither torch nor Prefect.
"""

import time
from typing import TYPE_CHECKING, Any

from polyseme.moved import keep_released_paths
from polyseme.telemetry import opt_out
from polyseme.version import __version__ as __version__

_IMPORTED_NS = time.time_ns()

opt_out()
keep_released_paths()

if TYPE_CHECKING:
    from polyseme.functions import *  # noqa: F403


def __getattr__(name: str) -> Any:
    import polyseme.plugins as plugins

    studies = {own.replace("-", "_"): own for own in plugins.names(plugins.STUDIES)}
    others = plugins.names(plugins.API)
    if name == "__all__":
        return ["__version__", *sorted({*studies, *others})]
    if name in others:
        return plugins.load(plugins.API, name)
    if name in studies:
        return plugins.load(plugins.STUDIES, studies[name]).function
    raise AttributeError(f"module 'polyseme' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__getattr__("__all__"))
