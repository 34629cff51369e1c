"""A sense tagger as a safetensors file."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from pydantic import TypeAdapter
from safetensors import SafetensorError, safe_open

from polyseme.activations import EmbedSettings, ModelInfo
from polyseme.errors import InputError
from polyseme.files.versions import refuse_newer
from polyseme.version import __version__
from polyseme_analyzer.probing.origins import require_alike
from polyseme_analyzer.tagging.lexicon import Lexicon

# Only a tagger that reads repeated texts has version 2.
FORMAT_VERSION = 2
# One entry of JSON, because safetensors writes several in no fixed order.
_KEY = "polyseme.tagger"
_LEXICON = TypeAdapter(Lexicon)


@dataclass(frozen=True)
class TaggerInfo:
    model: ModelInfo
    #: How its targets' vectors are made. It reads the mean of ``layers``.
    settings: EmbedSettings
    #: Its name and version. Tagging does not need it.
    gloss_model: str
    #: One letter for each row of ``pos_weights``.
    parts_of_speech: tuple[str, ...]
    training_rows: int
    #: Those that it learned from.
    documents: tuple[str, ...]
    polyseme_version: str = __version__

    def require(self, model: ModelInfo, settings: EmbedSettings) -> None:
        require_alike("tagger", (self.model, self.settings), (model, settings))


@dataclass(frozen=True, eq=False)
class SavedTagger:
    """A target is ``z``, the unit vector along ``(x - mean) @ projection``.

    Its senses score ``sense_weights @ z + sense_biases``, and its parts of speech likewise.
    The senses' rows are those of the lexicon's ambiguous keys.
    """

    info: TaggerInfo
    lexicon: Lexicon
    tensors: dict[str, NDArray[Any]]

    def encode(self) -> bytes:
        described: dict[str, Any] = {"format_version": FORMAT_VERSION, **asdict(self.info)}
        if not self.info.settings.repeat_text:
            described["format_version"] = 1
            del described["settings"]["repeat_text"]
        tensors = {name: np.ascontiguousarray(own) for name, own in self.tensors.items()}
        tensors["lexicon"] = np.frombuffer(_LEXICON.dump_json(self.lexicon), np.uint8)
        return safetensors.numpy.save(tensors, {_KEY: json.dumps(described)})

    @staticmethod
    def read(path: Path) -> "SavedTagger":
        if not path.is_file():
            raise InputError(f"cannot read the tagger {path}: there is no such file")
        try:
            with safe_open(path, "numpy") as file:
                described = json.loads((file.metadata() or {})[_KEY])
                refuse_newer(str(path), described["format_version"], FORMAT_VERSION)
                info = TypeAdapter(TaggerInfo).validate_python(described)
                tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            lexicon = _LEXICON.validate_json(tensors.pop("lexicon").tobytes())
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"cannot read the tagger {path}: {error}") from error
        except (SafetensorError, ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"{path} is not a tagger that `polyseme senses --save-tagger` wrote"
            ) from error
        tagger = SavedTagger(info, lexicon, tensors)
        if not (lexicon.is_sound() and tagger._is_sound()):
            raise InputError(f"{path} is damaged: its weights do not fit its description")
        return tagger

    def _is_sound(self) -> bool:
        shapes = {name: tensor.shape for name, tensor in self.tensors.items()}
        width, parts = self.info.model.width, len(self.info.parts_of_speech)
        senses = sum(len(own) for own in self.lexicon.entries.values() if len(own) > 1)
        axes = shapes.get("projection", ())[1:]
        return (
            shapes
            == {
                "mean": (width,),
                "projection": (width, *axes),
                "sense_weights": (senses, *axes),
                "sense_biases": (senses,),
                "pos_weights": (parts, *axes),
                "pos_biases": (parts,),
            }
            and len(axes) == 1
            and all(own.stop <= senses for own in self.lexicon.entries.values() if len(own) > 1)
            and all(np.isfinite(tensor).all() for tensor in self.tensors.values())
        )
