"""A fitted probe as a safetensors file, outside the store or in it."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from pydantic import TypeAdapter
from safetensors import SafetensorError, safe_open

from polyseme.activations import EmbedSettings, ModelInfo, Vectors
from polyseme.errors import DamagedError, InputError, NotFoundError
from polyseme.files import file_digest, publishing
from polyseme.files.versions import refuse_newer
from polyseme.store import Store
from polyseme.store.folder import checked_name
from polyseme.version import __version__
from polyseme_analyzer.probing.origins import require_alike

# Version 2 has a start token or a mask, without which a reader of version 1 would apply it.
# Version 3 predicts a number, and 4 reads repeated texts. A file has the lowest that can hold it.
FORMAT_VERSION = 4
# One entry of JSON, because safetensors writes several in no fixed order.
_KEY = "polyseme.probe"
_LATER_FIELDS = ("erased", "start_token", "mask_token", "rebuilt_tokenizer_digest", "repeat_text")


@dataclass(frozen=True)
class ProbeInfo:
    #: The column that it predicts.
    label: str
    #: One for each row of the weights. A regression has none, and one row.
    classes: tuple[str, ...]
    model: ModelInfo
    #: How its vectors are made. ``layers`` holds its one layer.
    settings: EmbedSettings
    strength: float
    whitened: bool
    training_rows: int
    converged: bool
    polyseme_version: str = __version__
    #: The column that was erased, if any. The eraser is folded into the weights.
    erased: str = ""

    @property
    def layer(self) -> int:
        return self.settings.layers[0]

    def require(self, model: ModelInfo, settings: EmbedSettings) -> None:
        require_alike("probe", (self.model, self.settings), (model, settings))


@dataclass(frozen=True, eq=False)
class SavedProbe:
    """Its logits, or a regression's one prediction, are ``vectors @ weight.T + bias``."""

    info: ProbeInfo
    weight: Vectors
    bias: Vectors

    def encode(self) -> bytes:
        model, settings = self.info.model, self.info.settings
        version = 2 if model.starts(settings) or settings.mask_token else 1
        version = version if self.info.classes else 3
        version = 4 if settings.repeat_text else version
        described: dict[str, Any] = {"format_version": version, **asdict(self.info)}
        # A probe's name in the store is the hash of these bytes, so what is unused is left out.
        for part in (described, described["model"], described["settings"]):
            for name in _LATER_FIELDS:
                if not part.get(name, True):
                    del part[name]
        tensors = {"weight": np.ascontiguousarray(self.weight), "bias": self.bias}
        return safetensors.numpy.save(tensors, {_KEY: json.dumps(described)})

    @staticmethod
    def read(path: Path, source: str = "") -> "SavedProbe":
        """``source`` names the file in messages, if its path would not."""
        source = source or str(path)
        if not path.is_file():
            raise InputError(f"cannot read the probe {source}: there is no such file")
        try:
            with safe_open(path, "numpy") as file:
                described = json.loads((file.metadata() or {})[_KEY])
                refuse_newer(source, described["format_version"], FORMAT_VERSION)
                described["settings"] = {"start_token": False, **described["settings"]}
                info = TypeAdapter(ProbeInfo).validate_python(described)
                probe = SavedProbe(info, file.get_tensor("weight"), file.get_tensor("bias"))
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"cannot read the probe {source}: {error}") from error
        except (SafetensorError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{source} is not a probe that polyseme saved") from error
        if not probe._sound():
            raise InputError(f"{source} is damaged: its weights do not fit its description")
        return probe

    def _sound(self) -> bool:
        rows, tensors = len(self.info.classes) or 1, (self.weight, self.bias)
        return (
            len(self.info.settings.layers) == 1
            and len(self.info.classes) != 1
            and [t.shape for t in tensors] == [(rows, self.info.model.width), (rows,)]
            and all(t.dtype == np.float32 and np.isfinite(t).all() for t in tensors)
        )


def put_probe(store: Store, content: bytes) -> str:
    """Keep a probe's file, under a name that derives from it."""
    name = hashlib.sha256(content).hexdigest()[:24]
    with publishing(_path(store, name)) as partial:
        partial.write_bytes(content)
        SavedProbe.read(partial, "the upload")
    return name


def probe_path(store: Store, name: str) -> Path:
    path = _path(store, name)
    if not path.is_file():
        raise NotFoundError(f"the store has no probe {name}")
    if not file_digest(path).startswith(name):
        raise DamagedError(f"{path} is damaged: it no longer has its hash. Upload or fit it again")
    return path


def _path(store: Store, name: str) -> Path:
    return store.root / "probes" / f"{checked_name(name)}.safetensors"
