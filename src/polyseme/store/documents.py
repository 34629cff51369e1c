"""The store's JSON files, each of which states its format version and ends in its checksum.

The first release wrote no checksum, and its files are taken without one.
"""

import hashlib
import json
from pathlib import Path
from typing import Any

from polyseme.errors import DamagedError, StoreError
from polyseme.files import publish
from polyseme.files.versions import refuse_newer

FORMAT_VERSION = 1
_KEY, _PREFIX = "checksum", "sha256:"


def write_document(
    path: Path, content: dict[str, Any], checksum: bool = True, version: int = FORMAT_VERSION
) -> None:
    """A file that is named by its hash needs no ``checksum``."""
    content = {"format_version": version, **content}
    if checksum:
        content[_KEY] = _checksum(content)
    publish(path, json.dumps(content).encode())


def read_document(path: Path, newest: int = FORMAT_VERSION) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(path.read_bytes())
        version = int(content["format_version"])
    except FileNotFoundError:
        raise DamagedError(f"{path} is missing") from None
    except OSError as error:
        raise StoreError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, OverflowError) as error:
        raise DamagedError(f"{path} is damaged: it is not the JSON that was written") from error
    refuse_newer(path, version, newest, StoreError)
    # Known by its key or by its value, so that harm to one cannot pass the file off as old.
    last = content[next(reversed(content))]
    signed = _KEY in content or (isinstance(last, str) and last.startswith(_PREFIX))
    if version < 1 or (signed and content.pop(_KEY, None) != _checksum(content)):
        raise DamagedError(f"{path} is damaged: it is not as it was written")
    return content


def _checksum(content: dict[str, Any]) -> str:
    return _PREFIX + hashlib.sha256(json.dumps(content).encode()).hexdigest()
