"""What a model is, read from its configuration and tokenizer, without its weights."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal, TypeVar

from polyseme.activations import EmbedSettings, ModelInfo
from polyseme.models.bidirectional import is_made_bidirectional
from polyseme.models.catalog import ModelSource
from polyseme.models.loading import load_config, load_tokenizer, refuse_missing
from polyseme.models.loading import loading as quiet_loading
from polyseme.requests.tuning import CheckpointInfo
from polyseme.store.checkpoints import RECORD, read_checkpoint
from polyseme_embedder.importing import import_transformers
from polyseme_embedder.tokenizing import Frame, SpanTokenizer

Found = TypeVar("Found")

# Attention's memory grows with the square of the window, and all layers are kept at once.
_MOST_TOKENS = 4096
# These number their positions from the padding token's id plus one.
_OFFSET_POSITIONS = (
    *("roberta", "roberta-prelayernorm", "xlm-roberta", "xlm-roberta-xl", "camembert"),
    *("data2vec-text", "ibert", "longformer", "luke", "mpnet", "xmod"),
)


@dataclass(frozen=True, eq=False)
class Model:
    """A new field needs a line in ``remembering.py``."""

    source: ModelSource
    info: ModelInfo
    tokenizer: SpanTokenizer
    #: Its record, if polyseme fine-tuned it.
    checkpoint: CheckpointInfo | None = None
    #: The id of ``info.start_token``.
    start_id: int | None = None
    #: The tokenizer and the weights' hash that the first release had for it, where they may differ.
    rebuilt: SpanTokenizer | None = None
    misread_digest: str = ""
    #: An encoder with a decoder's architecture. The first release took it for a decoder.
    converted: bool = False
    #: Those of transformers that its configuration says it was saved from.
    classes: Sequence[str] = ()

    @cached_property
    def config(self) -> Any:
        """Asking for it imports transformers and torch, which a stored result does not need."""
        import_transformers()
        import transformers

        with loading(self.source):
            return load_config(self.source, transformers)

    def find_stored(
        self, find: Callable[[ModelInfo], Found | None], texts: Iterable[str]
    ) -> Found | None:
        """Work on these texts, under the model's hashes or those that the first release gave it."""
        info, rebuilt = self.info, self.rebuilt
        infos = [info]
        if self.misread_digest not in ("", info.weights_digest):
            infos.append(replace(info, weights_digest=self.misread_digest))
        found = next(filter(None, map(find, infos)), None)
        if found or not rebuilt:
            return found
        former = (replace(one, tokenizer_digest=rebuilt.digest) for one in infos)
        found = next(filter(None, map(find, former)), None)
        alike = (rebuilt.encode(text) == self.tokenizer.encode(text) for text in texts)
        return found if found and all(alike) else None

    def frame(self, settings: EmbedSettings) -> Frame:
        own = self.tokenizer.frame if settings.special_tokens else Frame()
        if self.start_id is not None and self.info.starts(settings):
            return Frame(((self.start_id, 0),), own.after)
        return own

    @property
    def warnings(self) -> tuple[str, ...]:
        """What a reader of its vectors should know."""
        if self.info.kind == "decoder":
            return (
                f"{self.info.name} is a decoder: at a target it has not yet seen what follows, so "
                "texts that differ only after the target give equal vectors",
            )
        if self.info.kind == "encoder-decoder":
            return (
                f"{self.info.name} is an encoder-decoder, and only its encoder is used: these "
                "vectors say nothing of its decoder",
            )
        if self.checkpoint and self.checkpoint.marking != "none":
            return (
                f"{self.info.name} was fine-tuned with its target marked. Its vectors are those of "
                "the text as given, without a mark, so that they compare with its base model's",
            )
        return ()


def loading(source: ModelSource) -> AbstractContextManager[None]:
    from transformers.utils import logging

    return quiet_loading(source, logging)


def refuse_gaps(source: ModelSource, missing: Iterable[str]) -> None:
    """The pooler and the decoder go unused."""
    refuse_missing(source, [key for key in missing if not key.startswith(("pooler.", "decoder."))])


@lru_cache(maxsize=8)
def open_model(source: ModelSource) -> Model:
    import_transformers()
    import transformers

    with loading(source):
        config = load_config(source, transformers)
        loaded, as_rebuilt, lost = load_tokenizer(source, config, transformers)
        tokenizer = SpanTokenizer(source.name, loaded)
        rebuilt = SpanTokenizer(source.name, as_rebuilt) if lost else None
        shape, kind = text_config(config), _kind(config)
        if converted := kind == "decoder" and is_made_bidirectional(config):
            kind = "encoder"
        unstarted = kind == "decoder" and not tokenizer.frame.before
        start = _start_id(loaded, shape) if unstarted else None
        info = ModelInfo(
            name=source.name,
            revision=source.commit,
            weights_digest=source.weights_digest(),
            tokenizer_digest=tokenizer.digest,
            architecture=config.model_type,
            kind=kind,
            depth=shape.num_hidden_layers,
            width=shape.hidden_size,
            max_tokens=min(_positions(shape), tokenizer.max_tokens, _MOST_TOKENS),
            start_token="" if start is None else loaded.convert_ids_to_tokens(start),
            mask_token=tokenizer.mask,
            rebuilt_tokenizer_digest=rebuilt.digest if rebuilt else "",
        )
        misread = source.misread_digest()
    record, classes = tuning_record(source), list(config.architectures or ())
    return Model(source, info, tokenizer, record, start, rebuilt, misread, converted, classes)


def tuning_record(source: ModelSource) -> CheckpointInfo | None:
    folder = Path(source.location)
    tuned = source.revision is None and (folder / RECORD).is_file()
    # A record beside an adapter describes the weights without it.
    return read_checkpoint(folder) if tuned and not source.base else None


def _start_id(tokenizer: Any, config: Any) -> int | None:
    """The beginning-of-text token, or else the one that ends a text and so precedes the next.

    Qwen names its BOS only in its configuration. But the ids there may be an architecture's
    defaults, which are ordinary words in another vocabulary.
    """
    special = [id_ for id_, token in tokenizer.added_tokens_decoder.items() if token.special]
    named = (
        getattr(holder, name, None)
        for name in ("bos_token_id", "eos_token_id")
        for holder in (tokenizer, config)
    )
    return next((id_ for id_ in named if id_ in special and id_ < config.vocab_size), None)


def text_config(config: Any) -> Any:
    """A model that also reads images keeps the shape of its language part one level down."""
    return config if hasattr(config, "num_hidden_layers") else config.get_text_config()


def _kind(config: Any) -> Literal["encoder", "decoder", "encoder-decoder"]:
    """Of its architecture, whichever way that is configured to read."""
    from transformers.models.auto import modeling_auto as auto

    family = config.model_type
    if config.is_encoder_decoder or family in auto.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES:
        return "encoder-decoder"
    # XLNet can generate, but reads both ways when it encodes.
    if family in auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES or family == "xlnet":
        return "decoder" if getattr(config, "is_decoder", False) else "encoder"
    return "decoder" if family in auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES else "encoder"


def _positions(config: Any) -> int:
    positions: int = getattr(config, "max_position_embeddings", None) or 0
    if positions <= 0:
        return _MOST_TOKENS
    if config.model_type in _OFFSET_POSITIONS:
        positions -= config.pad_token_id + 1
    return positions
