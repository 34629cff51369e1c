"""How a model on the hub is named: ``ORG/NAME``, with any ``@REVISION``."""

import re
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

# No part begins with a dot, so none leads out of the hub's cache or out of a repository's address.
_PART = r"\w[\w.-]*"
HUB_NAME = re.compile(
    rf"(?P<repo>({_PART}/)?{_PART})(@(?P<revision>{_PART}(/{_PART})*))?", re.ASCII
)
#: Before the hash that ends the name of a model that was given as an object.
LOADED = "#"
LOADED_NAME = re.compile(rf"[^/]+{LOADED}[0-9a-f]{{8}}")


@runtime_checkable
class LoadedModel(Protocol):
    """A model of transformers', which Python's functions take in the place of a name."""

    def state_dict(self) -> Any: ...

    def save_pretrained(self, save_directory: Any) -> Any: ...


def short_name(model: str) -> str:
    """Without its organisation or its parent folders, and with no slash in a revision."""
    found = HUB_NAME.fullmatch(model)
    if found and found["revision"] and not Path(model).exists():
        return f"{Path(found['repo']).name}@{found['revision'].replace('/', '-')}"
    return Path(model).name
