"""``polyseme.generate``: beam search on prompts as they are."""

from collections.abc import Iterable

import pandas as pd

from polyseme.models.lent import by_name
from polyseme.models.names import LoadedModel
from polyseme.requests.generator import (
    BATCH_SIZE,
    DEFAULT_GENERATOR,
    Decoding,
    GenerateRequest,
    Precision,
)
from polyseme.settings import checked, parse_settings
from polyseme_flows.progress_bars import progress_bars
from polyseme_flows.services import generator_at
from polyseme_flows.settings import Endpoints, PathLike


def generate(
    prompts: str | Iterable[str],
    model: PathLike | LoadedModel | tuple[LoadedModel, object] = DEFAULT_GENERATOR,
    *,
    num_beams: int = 1,
    num_beam_groups: int = 1,
    diversity_penalty: float = 0.0,
    no_repeat_ngram_size: int = 0,
    repetition_penalty: float = 1.0,
    max_new_tokens: int = 100,
    precision: Precision = "float32",
    batch_size: int = BATCH_SIZE,
    store: PathLike | None = None,
    device: str = "auto",
    generator: str | None = None,
) -> pd.DataFrame:
    """A row for each beam of each prompt: prompt, rank (1 is best), text, score and finished.

    ``text`` is the new tokens alone, and ``score`` their mean log-probability, penalties
    included. ``finished`` is False if ``max_new_tokens`` came before a stop token.
    """
    endpoints = Endpoints(str(store) if store else None, device or "auto", generator=generator)
    decoding = {
        "num_beams": num_beams,
        "num_beam_groups": num_beam_groups,
        "diversity_penalty": diversity_penalty,
        "no_repeat_ngram_size": no_repeat_ngram_size,
        "repetition_penalty": repetition_penalty,
        "max_new_tokens": max_new_tokens,
    }
    texts = (prompts,) if isinstance(prompts, str) else tuple(prompts)
    searching = parse_settings(Decoding, decoding, "generate")
    request = checked(GenerateRequest(str(by_name(model)), texts, searching, precision, batch_size))
    with progress_bars() as show:
        table = generator_at(endpoints).generate(request, show).tables["generations"]
    return table.assign(prompt=pd.Series([texts[n] for n in table["prompt"]], dtype=str))
