"""What tells one state of the software from another, for whatever is remembered between runs."""

import hashlib
import os
import uuid
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from polyseme import _IMPORTED_NS


def software(*packages: str, libraries: tuple[str, ...] = ()) -> dict[str, str]:
    """A hash of each of polyseme's packages, and each library's version. Imports none of them.

    polyseme's own version would not do: it stays the same from one commit to the next.
    """
    return {name: _sources(name) for name in packages} | {n: _version(n) for n in libraries}


_version = cache(metadata.version)


@cache
def _sources(package: str) -> str:
    spec = find_spec(package)
    assert spec
    root, sha = str(Path(str(spec.origin)).parent), hashlib.sha256()
    for folder, folders, files in os.walk(root):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        # An editor's lock files begin with a dot.
        for name in sorted(own for own in files if own.endswith(".py") and own[0] != "."):
            with open(path := f"{folder}/{name}", "rb") as file:  # noqa: PTH123
                if os.fstat(file.fileno()).st_ctime_ns > _IMPORTED_NS:
                    # Upgraded or edited under this process, which may be running either text.
                    return uuid.uuid4().hex
                sha.update(f"\0{path.removeprefix(root)}\0".encode() + file.read())
    return sha.hexdigest()
