"""Bring a fitted probe from the analyzer's store to the user's file."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Protocol

import pandas as pd

from polyseme.activations import ModelInfo
from polyseme.corpus import Example
from polyseme.errors import InputError
from polyseme.files import publishing
from polyseme.results import Result
from polyseme_analyzer.probing.saved import SavedProbe
from polyseme_flows.services import Services
from polyseme_flows.steps.fitted_rows import note_fitted


class Saving(Protocol):
    """The settings of a study that can save its probe."""

    @property
    def models(self) -> tuple[str, ...]: ...

    @property
    def save_probe(self) -> str: ...


def check_writable(option: str, path: Path) -> None:
    """Fail now, and not after an hour's work."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"{option} {path}: cannot write a file there")


def check_saving(settings: Saving) -> None:
    if not settings.save_probe:
        return
    if len(settings.models) > 1:
        raise InputError("--save-probe writes the probe of one model, and several are given")
    path = Path(settings.save_probe).expanduser()
    check_writable("--save-probe", path)
    if path.suffix != ".safetensors":
        raise InputError(f"--save-probe {path}: the file's name must end in .safetensors")


def write_probe(
    services: Services,
    saved: pd.DataFrame,
    model: ModelInfo,
    settings: Saving,
    fitted_on: Iterable[Example],
) -> list[str]:
    """Returns warnings."""
    with publishing(Path(settings.save_probe).expanduser()) as partial:
        partial.write_bytes(services.analyzer.read_probe(saved["probe"].item()))
        probe = SavedProbe.read(partial)
        # The store knows these weights by the name that they were first given, which may be gone.
        named = replace(probe.info.settings, model=model.name)
        content = replace(probe, info=replace(probe.info, model=model, settings=named)).encode()
        partial.write_bytes(content)
        note_fitted(partial, fitted_on, model)
    return [] if saved["converged"].item() else ["the fit of the saved probe did not converge"]


def mention_probe(result: Result, out: Path) -> list[str]:
    return [f"Probe: {result.settings['save_probe']}"] if result.settings["save_probe"] else []
