"""What an activation set will hold, fixed before any vector is computed, and its name."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from polyseme.activations import EmbedSettings, ModelInfo
from polyseme.corpus import digest
from polyseme.errors import DamagedError
from polyseme.settings.parsing import adapter
from polyseme.store.documents import read_document, write_document

# Raise this when alignment or windows change. Sets made before then still open, but no longer
# answer a new request.
_RECIPE = 1
# A plan has it only with repeated texts, whose vectors a reader of version 1 would take for plain.
_REPEATED_VERSION = 2


def family_name(
    model: ModelInfo, settings: EmbedSettings, targets: str, precision: str, recentred: bool = False
) -> str:
    """The start of the name of every set whose vectors are the same, whichever it keeps."""
    # Only where there are any, so that all other sets keep their names.
    added = {
        "start": model.start_token * model.starts(settings),
        "mask": model.mask_token * settings.mask_token,
        "recentred": recentred,
        "repeat": model.repeats(settings),
    }
    return digest(
        [
            _RECIPE,
            targets,
            model.weights_digest,
            model.tokenizer_digest,
            settings.random_weights,
            settings.special_tokens,
            settings.window,
            settings.pooling,
            precision,
            *(pair for pair in added.items() if pair[1]),
        ]
    )[:16]


def serves(stored: EmbedSettings, wanted: EmbedSettings) -> bool:
    """Whether a set of the right family keeps all that is wanted."""
    return (
        set(wanted.layers) <= set(stored.layers)
        and set(wanted.token_layers) <= set(stored.token_layers)
        and wanted.token_sums <= stored.token_sums
    )


@dataclass(frozen=True)
class SetPlan:
    model: ModelInfo
    #: With layers counted from 0, and the window in tokens.
    settings: EmbedSettings
    targets_digest: str
    examples: int
    #: Each shard's texts. Distinct texts are numbered in order of first appearance.
    shards: Sequence[Sequence[int]]
    precision: str = "float32"
    #: It has an encoder's windows, where the first release gave this model a decoder's.
    recentred: bool = False

    @property
    def name(self) -> str:
        settings = self.settings
        family = family_name(
            self.model, settings, self.targets_digest, self.precision, self.recentred
        )
        kept = digest([settings.layers, settings.token_layers, settings.token_sums])
        return f"{family}-{kept[:8]}"

    def write(self, path: Path) -> None:
        plan = asdict(self)
        if not self.recentred:
            del plan["recentred"]
        if not self.settings.repeat_text:
            del plan["settings"]["repeat_text"]
        version = _REPEATED_VERSION if self.settings.repeat_text else 1
        write_document(path, {"plan": plan, "sha256": digest([plan])}, version=version)

    @staticmethod
    def read(path: Path) -> SetPlan:
        content = read_document(path, _REPEATED_VERSION)
        if digest([content.get("plan")]) != content.get("sha256"):
            raise DamagedError(f"{path} is damaged: it no longer has its hash")
        try:
            plan: SetPlan = adapter(SetPlan).validate_python(content["plan"])
        except ValueError as error:
            raise DamagedError(f"{path} is damaged: it is not a plan") from error
        # A plan of the first release names no start token, and had none.
        started = plan.model.starts(plan.settings)
        return replace(plan, settings=replace(plan.settings, start_token=started))
