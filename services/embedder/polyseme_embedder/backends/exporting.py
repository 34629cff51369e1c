"""Export a model to ONNX with all its layers as outputs, once, into the store."""

import logging
import shutil
import uuid
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from torch import nn

from polyseme.corpus import digest
from polyseme.errors import ModelError, PolysemeError
from polyseme.files import writing
from polyseme.models.catalog import first_line
from polyseme.store.hashed_folders import folder_damage, record_files
from polyseme_embedder.backends.modules import AllLayers
from polyseme_embedder.backends.padded import pad, sample_inputs
from polyseme_embedder.backends.sessions import OnnxRuntime
from polyseme_embedder.models import Model

log = logging.getLogger(__name__)

_GRAPH, _RECORD = "model.onnx", "export.json"


class Exports:
    """Each is a folder that appears by one rename, and is made again if a file has changed."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def graph(
        self, model: Model, random_weights: int | None, load: Callable[[], nn.Module]
    ) -> Path:
        info = model.info
        name = digest([info.weights_digest, info.tokenizer_digest, random_weights])[:24]
        return self._cached(self._root / name, lambda path: _export(model, load(), path))

    def _cached(self, folder: Path, make: Callable[[Path], None]) -> Path:
        if folder_damage(folder / _RECORD):
            draft = self._root / f".{uuid.uuid4().hex}"
            try:
                with writing(folder):
                    draft.mkdir(parents=True)
                    make(draft / _GRAPH)
                    record_files(draft / _RECORD)
                    if folder_damage(folder / _RECORD):
                        shutil.rmtree(folder, ignore_errors=True)
                        draft.rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
        return folder / _GRAPH


@contextmanager
def _quietly() -> Iterator[None]:
    """The exporter's remarks are for those who work on it."""
    loggers = [logging.getLogger(name) for name in ("torch.onnx", "onnxscript", "onnx_ir", "")]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


def _export(model: Model, module: nn.Module, path: Path) -> None:
    info, network, inputs = model.info, AllLayers(module).eval(), sample_inputs(model)
    log.info("Exporting %s to ONNX, which is done once", info.name)
    example = pad(inputs, model)
    # A graph can have the example's shape built in, so it is checked on another.
    other = pad([[*inputs[0], *inputs[1]], *inputs], model)
    free = {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}
    try:
        with _quietly(), torch.no_grad():
            torch.onnx.export(
                network,
                tuple(example.values()),
                path,
                input_names=list(example),
                output_names=[f"layer_{layer}" for layer in range(info.depth + 1)],
                dynamic_shapes=[free] * len(example),
                dynamo=True,
                verbose=False,
            )
            runtime = OnnxRuntime(lambda: path, info.depth, torch.device("cpu"))
            found = runtime.hidden_states(other, info.depth)
            real = other["attention_mask"].bool()
            for theirs, ours in zip(network(**other), found, strict=True):
                scale = float(theirs[real].abs().max())
                torch.testing.assert_close(ours[real], theirs[real], rtol=0, atol=1e-4 * scale)
    except (PolysemeError, OSError):
        raise
    except Exception as error:
        raise ModelError(
            f"{info.name} ({info.architecture}) cannot be exported to ONNX: {first_line(error)}. "
            "Use --backend torch"
        ) from error
