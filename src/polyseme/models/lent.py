"""A model that the caller has loaded, under a name by which this process's engines find it."""

import hashlib
import tempfile
import weakref
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from polyseme.corpus import digest
from polyseme.errors import ModelError
from polyseme.files import file_digest
from polyseme.models.catalog import LENT, Catalog, ModelSource
from polyseme.models.names import LOADED, LoadedModel


@dataclass(frozen=True)
class LentSource(ModelSource):
    """Its folder has the configuration and any tokenizer. The weights stay with their owner."""

    module: "weakref.ref[Any]" = field(kw_only=True, compare=False)
    #: A hash of the weights when they were lent.
    tensors: str = field(kw_only=True)
    #: The class of each of its parts.
    parts: dict[str, str] = field(kw_only=True, compare=False)
    #: Where the tokenizer is, if none came with the model.
    origin: ModelSource | None = field(kw_only=True)
    #: Deleted with this source.
    folder: tempfile.TemporaryDirectory[str] = field(kw_only=True, compare=False)

    def weights_digest(self) -> str:
        return digest([self._sha256("config.json"), self.tensors, self.parts])

    def refuse_other_parts(self, built: Any) -> None:
        """``built`` is what the configuration gives, and will run in the model's place."""
        expected = _parts(built)
        for name, kind in self.parts.items():
            added = expected.get(name.rpartition(".")[0]) == "ModuleList" and name not in expected
            if added or expected.get(name, kind) != kind:
                raise ModelError(
                    f"{self.name} has a {kind} as {name}, which its configuration does not give. "
                    "polyseme takes only the configuration and the weights"
                )

    def copied_weights(self) -> dict[str, Any]:
        """An engine keeps its models, and may train them, so it must share no tensor."""
        if (module := self.module()) is None:
            raise ModelError(f"the model {self.name} is no longer loaded")
        copy = {name: own.to("cpu", copy=True) for name, own in module.state_dict().items()}
        if _tensors_digest(copy) != self.tensors:
            raise ModelError(f"the weights have changed since the model was named {self.name}")
        return copy


def by_name(given: object) -> object:
    """A ``model`` argument, with a name in the place of each loaded model."""
    if isinstance(given, LoadedModel):
        return lend(given)
    if hasattr(given, "state_dict") or hasattr(given, "save_pretrained"):
        raise ModelError(
            "a loaded model is one of transformers', alone or as (model, tokenizer), and not a "
            f"{type(given).__name__}"
        )
    if isinstance(given, str) or not isinstance(given, Iterable):
        return given
    items = list(given)
    if len(items) == 2 and isinstance(items[0], LoadedModel) and hasattr(items[1], "get_vocab"):
        return lend(*items)
    return [by_name(item) for item in items]


def lend(model: Any, tokenizer: Any = None) -> str:
    """The name holds a hash of the weights, so a model that is trained further gets another."""
    known_as = str(model.config.name_or_path)
    _check(model, known_as or type(model).__name__)
    if tokenizer is None and not known_as:
        raise ModelError(
            "this model was not loaded by name, so its tokenizer is unknown: give both, as "
            "model=(model, tokenizer)"
        )
    origin = Catalog().find(known_as) if tokenizer is None else None
    folder = tempfile.TemporaryDirectory(prefix="polyseme-model-")
    for part in (model.config, getattr(model, "generation_config", None), tokenizer):
        if part is not None:
            part.save_pretrained(folder.name)
    files = {file.name: file_digest(file) for file in Path(folder.name).iterdir() if file.is_file()}
    tensors, parts = _tensors_digest(model.state_dict()), _parts(model)
    short = digest([tensors, files, parts])[:8]
    name = f"{Path(known_as).name or model.config.model_type}{LOADED}{short}"
    source = LentSource(
        name,
        folder.name,
        module=weakref.ref(model),
        tensors=tensors,
        parts=parts,
        origin=origin,
        folder=folder,
    )
    LENT[name] = source
    weakref.finalize(model, _forget, name, folder.name)
    return name


def _forget(name: str, location: str) -> None:
    if name in LENT and LENT[name].location == location:
        del LENT[name]


def _check(model: Any, name: str) -> None:
    """Only the configuration and weights are taken, so nothing else may decide its vectors."""
    if any(hasattr(module, "peft_config") for module in model.modules()):
        raise ModelError(f"{name} has an adapter: give what its merge_and_unload() returns")
    if any(tensor.is_meta for tensor in model.parameters()):
        raise ModelError(f"some weights of {name} are not in memory: give its name or folder")
    for where, module in model.named_modules():
        hooks = [*module._forward_pre_hooks.values(), *module._forward_hooks.values()]
        # transformers collects hidden states by hooks of its own.
        if any(not str(hook.__module__).startswith("transformers.") for hook in hooks):
            raise ModelError(
                f"{name} has a hook on {where or 'its input or output'}, which polyseme would "
                "not run: remove it first"
            )


def _parts(model: Any) -> dict[str, str]:
    """Those below any head. No vector passes through the pooler."""
    own = model.base_model.named_modules(remove_duplicate=False)
    return {name: type(part).__name__ for name, part in own if name and "pooler" not in name}


def _tensors_digest(tensors: dict[str, Any]) -> str:
    import torch

    sha = hashlib.sha256()
    for name, tensor in sorted(tensors.items()):
        sha.update(f"{name} {tensor.dtype} {tuple(tensor.shape)}\n".encode())
        sha.update(tensor.cpu().contiguous().reshape(-1).view(torch.uint8).numpy().data)
    return sha.hexdigest()
