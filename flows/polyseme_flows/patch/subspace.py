"""A saved probe as a subspace of one layer of one model."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polyseme.activations import EmbedSettings, ModelInfo
from polyseme.corpus import Example
from polyseme.errors import InputError
from polyseme.files import file_digest
from polyseme.requests.patching import ANSWER, BLANK
from polyseme_analyzer.probing.saved import ProbeInfo, SavedProbe
from polyseme_analyzer.resampling import Floats
from polyseme_flows.patch.pairs import Pair
from polyseme_flows.patch.settings import PatchSettings
from polyseme_flows.steps.fitted_rows import read_fitted, seen

# Of the largest singular value. The weights are stored in float32.
_ROUNDING = 1e-5


class Probe(NamedTuple):
    info: ProbeInfo
    #: Orthonormal rows.
    basis: Floats
    fitted: set[int] | None
    digest: str

    def require(self, model: ModelInfo, settings: PatchSettings) -> None:
        own = self.info.settings
        given = EmbedSettings(model.name, start_token=own.start_token, precision=settings.precision)
        # A subspace is the same whichever of a text's tokens it was found on.
        self.info.require(model, replace(given, pooling=own.pooling, window=own.window))
        if settings.layers and model.resolve_layers(settings.layers) != (self.info.layer,):
            raise InputError(
                f"{settings.probe} reads layer {self.info.layer}, and its direction need mean "
                "nothing at another. Leave out --layers, or fit a probe at that layer"
            )

    def has_seen(self, pair: Pair) -> bool:
        """Whether it was fitted on either target, in all the context that the model sees."""
        model, answers = self.info.model, [use.labels[ANSWER] for use in pair[:2]]
        return any(
            seen(_filled(use, word), use.extent.end, model) in (self.fitted or ())
            for use in pair[:2]
            for word in (*answers, model.mask_token)
        )


def read_probe(path: str) -> Probe:
    file = Path(path).expanduser()
    saved = SavedProbe.read(file)
    if saved.info.settings.repeat_text:
        raise InputError(
            f"{path} was fitted with --repeat-text, on states from which the model gives no "
            "answer. Fit it without"
        )
    basis = row_space(saved)
    if not 0 < len(basis) < saved.info.model.width:
        reads = "every direction of its layer" if len(basis) else "no direction: its weights are 0"
        raise InputError(f"{path} reads {reads}, so it has no subspace to patch")
    return Probe(saved.info, basis, read_fitted(file), file_digest(file))


def row_space(probe: SavedProbe) -> Floats:
    """All that its answers depend on. Standardising and whitening are folded into the weights."""
    weight = probe.weight.astype(np.float64)
    scale = np.linalg.norm(weight, 2)
    if probe.info.classes:
        # What is added to every class's logit changes no probability.
        weight -= weight.mean(axis=0)
    _, sizes, rows = np.linalg.svd(weight, full_matrices=False)
    return np.asarray(rows[sizes > _ROUNDING * scale])


def _filled(use: Example, word: str) -> str:
    return BLANK.sub(lambda _: word, use.text)
