"""A result's signature: one line with all that decides its figures."""

from collections.abc import Iterable, Sequence

from polyseme.activations import EmbedSettings, ModelInfo, format_layers
from polyseme.requests.generator import GeneratorModel
from polyseme.version import __version__
from polyseme_flows.steps.vectors import Embedded


def sign(study: str, embedded: Sequence[Embedded], **choices: object) -> str:
    """The signature of a study of these vectors, such as ``study:probe|model:...|seed:0|...``.

    It names the models, how they were read, the data and polyseme's version. ``choices`` are the
    study's own settings that decide a figure, and one of the same name replaces a part.
    """
    stored = embedded[0].extraction.info
    parts = {
        "model": _each(model_version(e.model) for e in embedded),
        "layers": _each(format_layers(e.selection.layers) for e in embedded),
        "pooling": stored.settings.pooling,
        "special": "yes" if stored.settings.special_tokens else "no",
        **added_tokens([e.extraction.info.settings for e in embedded]),
        "window": _each(str(e.extraction.info.settings.window) for e in embedded),
        "precision": stored.precision,
        "data": _each(e.data[:10] for e in embedded),
    }
    return signature(study, **parts | choices)


def added_tokens(stored: Sequence[EmbedSettings]) -> dict[str, str]:
    """A signature's parts for start tokens, repeats and masks, where any of these sets has them."""
    used = {"start": [s.start_token for s in stored], "repeat": [s.repeat_text for s in stored]}
    parts = {
        name: _each("yes" if on else "no" for on in own) for name, own in used.items() if any(own)
    }
    return parts | ({"mask": "yes"} if any(settings.mask_token for settings in stored) else {})


def signature(study: str, **parts: object) -> str:
    """For a study that embeds nothing: its name, these parts and polyseme's version."""
    every = {"study": study, **parts, "version": __version__}
    return "|".join(f"{name}:{value}" for name, value in every.items())


def model_version(model: ModelInfo | GeneratorModel) -> str:
    return f"{model.name}@{(model.revision or model.weights_digest)[:10]}"


def resolved_layers(models: Iterable[ModelInfo], layers: Sequence[int]) -> str:
    """For a study that analyses other layers than it embeds."""
    return _each(format_layers(model.resolve_layers(layers)) for model in models)


def _each(values: Iterable[str]) -> str:
    return "+".join(dict.fromkeys(values))
