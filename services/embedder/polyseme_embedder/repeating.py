"""Give a causal model a text twice, so that in the second copy it has seen what follows a target.

The method is that of Springer et al., "Repetition Improves Language Model Embeddings".
"""

from collections.abc import Sequence

from polyseme.activations import EmbedSettings
from polyseme.corpus import Example
from polyseme_embedder.models import Model

# Where targets lie anywhere in their texts, about half are in the first half by chance.
_MOSTLY = 0.6


def between_copies(model: Model) -> list[int]:
    """The ids of a line break, after which a text's first token is at home. There may be none."""
    tokenizer = model.tokenizer
    ids = tokenizer.encode("\n").ids
    return [] if tokenizer.unknown_id in ids else ids


def least_window(model: Model, settings: EmbedSettings) -> int:
    """The one that holds a single token of text."""
    text = 2 + len(between_copies(model)) if model.info.repeats(settings) else 1
    return max(len(model.tokenizer.frame), len(model.frame(settings))) + text


def context_warnings(
    model: Model, settings: EmbedSettings, examples: Sequence[Example]
) -> list[str]:
    """What the model has seen of its targets' texts."""
    info = model.info
    if info.repeats(settings):
        return []
    warnings = list(model.warnings)
    if info.kind != "decoder":
        idle = f"{info.name} already reads both ways, so --repeat-text has no effect on it"
        return warnings + [idle] * settings.repeat_text
    early = sum(len(e.text) - e.extent.end > e.extent.start for e in examples)
    if early > _MOSTLY * len(examples):
        warnings.append(
            f"for {early} of {len(examples)} targets, most of the context lies to the right, where "
            f"{info.name} cannot see it. With --repeat-text it reads each text twice, and has seen "
            "all of it at the second copy's target"
        )
    return warnings
