"""What surrounds every call to ``from_pretrained``."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any, NamedTuple

from polyseme.errors import ModelError, PolysemeError
from polyseme.models.catalog import ModelSource, first_line
from polyseme.models.lent import LentSource
from polyseme.models.memory import needing_memory
from polyseme.models.tokenizer_rules import lost_rules, with_rules


@contextmanager
def loading(source: ModelSource, logging: Any) -> Iterator[None]:
    """Keep transformers quiet, and turn the many things that it raises into one message.

    ``logging`` is ``transformers.utils.logging``, which the core may not import.
    """
    # For .bin weights, it would ask the hub to open a pull request that converts them.
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    # The switch for "Loading weights" hides download bars too, so it is left on for a download.
    if source.is_downloaded():
        logging.disable_progress_bar()
    try:
        with needing_memory(source.name, "Use a reduced --precision, or another --device"):
            yield
    except PolysemeError:
        raise
    except Exception as error:
        raise ModelError(f"cannot load the model {source.name}: {first_line(error)}") from error
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def load_config(source: ModelSource, transformers: Any) -> Any:
    if source.base and not find_spec("peft"):
        raise ModelError(
            f"{source.name} holds a LoRA adapter, which needs peft: install polyseme with its "
            "extra `lora`"
        )
    return transformers.AutoConfig.from_pretrained(**_where(source.base or source))


class Tokenizers(NamedTuple):
    #: With every rule of the model's ``tokenizer.json``.
    own: Any
    #: As transformers gives it: the same object, unless that has lost some rules.
    rebuilt: Any
    lost: tuple[str, ...]


def load_tokenizer(source: ModelSource, config: Any, transformers: Any) -> Tokenizers:
    if isinstance(source, LentSource):
        source = source.origin or source
    if source.base and not any(map(source.file, ("tokenizer.json", "tokenizer_config.json"))):
        source = source.base
    rebuilt = transformers.AutoTokenizer.from_pretrained(**_where(source), config=config)
    lost = lost_rules(rebuilt, source.file("tokenizer.json"))
    return Tokenizers(with_rules(rebuilt, lost), rebuilt, tuple(lost))


def load_weights(
    source: ModelSource,
    auto: Any,
    transformers: Any,
    dtype: Any,
    device_map: dict[str, Any] | None = None,
    offload_folder: str | None = None,
    **changes: Any,
) -> tuple[Any, dict[str, Any]]:
    """The module, with any adapter merged in, and transformers' report of its tensors.

    With a ``device_map``, each tensor goes straight to its place, such as ``{"": device}``.
    ``changes`` are to the configuration. A head that no longer fits is then drawn anew.
    """
    options = {
        "dtype": dtype,
        "device_map": device_map,
        "offload_folder": offload_folder,
        # For the device that it is loaded on, transformers would fetch and run code from the hub.
        "use_kernels": False,
        "output_loading_info": True,
        "ignore_mismatched_sizes": bool(changes),
    }
    if source.base is None and not isinstance(source, LentSource):
        module, report = auto.from_pretrained(**_where(source), **options, **changes)
        return module, report
    import torch

    from polyseme.models.adapters import merged_weights

    config = transformers.AutoConfig.from_pretrained(**_where(source.base or source), **changes)
    # An automatic class takes no weights from memory, but knows the class that does.
    with torch.device("meta"):
        empty = auto.from_config(config, trust_remote_code=False)
    if isinstance(source, LentSource):
        source.refuse_other_parts(empty)
        weights = source.copied_weights()
    else:
        weights = merged_weights(source, transformers)
    module, report = empty.from_pretrained(None, config=empty.config, state_dict=weights, **options)
    return module, report


def _where(source: ModelSource) -> dict[str, Any]:
    return {
        "pretrained_model_name_or_path": source.location,
        "revision": source.revision,
        "trust_remote_code": False,
    }


def refuse_missing(source: ModelSource, tensors: Collection[str]) -> None:
    """transformers would fill each of these with random numbers."""
    if tensors:
        raise ModelError(
            f"the weights of {source.name} lack {len(tensors)} of the tensors that its "
            f"configuration needs, such as {min(tensors)}"
        )
