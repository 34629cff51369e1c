"""Load all of a model but its layers, and find where in its files those lie."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
import transformers

from polyseme.models.loading import load_weights, refuse_missing
from polyseme.models.randomness import seeded
from polyseme.models.safetensor_files import StoredTensor, list_tensors
from polyseme_embedder.footprint import device_map, footprint, skeleton
from polyseme_embedder.models import Model, loading
from polyseme_embedder.paging import Pager


def load_paged(
    model: Model, auto: Any, dtype: torch.dtype, device: torch.device
) -> tuple[Any, list[str]]:
    """The module, with its layers' stand-ins in place, and the tensors that the files lack."""
    path, missing, folder = footprint(model, auto).path, list[str](), None
    module = skeleton(model, auto, dtype)
    with loading(model.source), seeded(0):
        stored = _read_in_place(model, module, path, dtype)
        if stored is None:
            folder = TemporaryDirectory(prefix="polyseme-weights-", ignore_cleanup_errors=True)
            module, missing, stored = _read_converted(model, auto, dtype, folder.name)
        own = {name.removeprefix(f"{path}."): tensor for name, tensor in stored.items()}
        pager = Pager(module.get_submodule(path), own, device)
        pager.kept = folder
        pager.stand_in()
        module.to(device)
    return module, missing


def _read_in_place(
    model: Model, module: Any, path: str, dtype: torch.dtype
) -> dict[str, StoredTensor] | None:
    """Fill in all but the layers, and find those. None unless the files hold them as they are."""
    if dtype != torch.float32 and (
        module._keep_in_fp32_modules or module._keep_in_fp32_modules_strict
    ):
        return None
    prefix = f"{module.base_model_prefix}."
    files = [file for file in model.source.weight_files() if file.suffix == ".safetensors"]
    listed = {n.removeprefix(prefix): t for file in files for n, t in list_tensors(file).items()}
    wanted, stored = module.state_dict(), dict[str, StoredTensor]()
    for name, empty in wanted.items():
        if (found := listed.get(name.removeprefix(prefix))) and found.shape == empty.shape:
            stored[name] = found
    paged = {f"{path}.{name}" for name, _ in module.get_submodule(path).named_parameters()}
    if not paged <= set(stored):
        return None
    # As from_pretrained does: some buffers are in no file, and only the initialiser knows them.
    for part in module.modules():
        for name, buffer in part.named_buffers(recurse=False):
            setattr(part, name, torch.empty_like(buffer, device="cpu"))
    module.initialize_weights()
    rest = {name: stored[name].read().to(wanted[name].dtype) for name in set(stored) - paged}
    module.load_state_dict(rest, strict=False, assign=True)
    if lacking := set(wanted) - set(stored):
        module.tie_weights()
    parameters = dict(module.named_parameters(remove_duplicate=False))
    tied = all(name in parameters and not parameters[name].is_meta for name in lacking)
    return stored if tied else None


def _read_converted(
    model: Model, auto: Any, dtype: torch.dtype, folder: str
) -> tuple[Any, list[str], dict[str, StoredTensor]]:
    """transformers renames tensors, and writes what it must join or unpickle to ``folder``."""
    from accelerate.hooks import remove_hook_from_module

    places = device_map(model, auto, ["disk"] * model.info.depth, "cpu")
    module, report = load_weights(model.source, auto, transformers, dtype, places, folder)
    inside = f"{footprint(model, auto).path}."
    refuse_missing(model.source, [key for key in report["missing_keys"] if key.startswith(inside)])
    hooks = (getattr(part, "_hf_hook", None) for part in module.modules())
    maps = (getattr(hook, "weights_map", None) for hook in hooks)
    index = next(own for own in maps if own is not None).dataset.index
    remove_hook_from_module(module, recurse=True)
    files = {
        file: list_tensors(Path(file)) for file in {e["safetensors_file"] for e in index.values()}
    }
    stored = {name: files[e["safetensors_file"]][e["weight_name"]] for name, e in index.items()}
    return module, sorted(report["missing_keys"]), stored
