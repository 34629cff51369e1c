"""Vectors can share a probe only if they were made in the same way."""

from polyseme.activations import EmbedSettings, ModelInfo
from polyseme.errors import InputError

Origin = tuple[ModelInfo, EmbedSettings]


def difference(fitted: Origin, given: Origin) -> str:
    """What ``given`` has that is not as in ``fitted``, in words. Empty if they are alike."""
    ours, theirs = _facts(*fitted), _facts(*given)
    return next((name for name in ours if ours[name].isdisjoint(theirs[name])), "")


def require_alike(what: str, fitted: Origin, given: Origin) -> None:
    """Any vectors of the right width would give predictions, which would mean nothing."""
    if other := difference(fitted, given):
        ours, theirs = fitted[0], given[0]
        raise InputError(
            f"the {what} was fitted on {ours.name} (weights {ours.weights_digest[:10]}), and "
            f"cannot be applied to {theirs.name} with {other}. Give the model that it was fitted "
            "on, or fit it again"
        )


def _facts(model: ModelInfo, settings: EmbedSettings) -> dict[str, set[object]]:
    """Each with all that identifies it.

    The first release could misread the hash of a hub model's weights, but not its commit.
    """
    weights = filter(None, (model.weights_digest, model.revision))
    return {
        "other weights": {(name, model.width, settings.random_weights) for name in weights},
        "another tokenizer": {
            model.tokenizer_digest,
            model.rebuilt_tokenizer_digest or model.tokenizer_digest,
        },
        "another pooling": {settings.pooling},
        "another choice of special tokens": {settings.special_tokens},
        "another start token": {model.start_token * model.starts(settings)},
        "another choice of --repeat-text": {model.repeats(settings)},
        "another precision": {settings.precision},
        "another window": {settings.window or model.max_tokens},
    }
