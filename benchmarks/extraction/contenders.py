"""Each way to get every layer's vector of every target.

A contender is called with a file and a batch size, and is timed. It returns a function, which is
not timed, that gives its (targets, layers, width) vectors. Only polyseme stores them.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.extraction import workloads

Contender = Callable[[Path, int], Callable[[], Any]]


class Setup(NamedTuple):
    model: str
    device: str
    store: str
    causal: bool = False
    #: The token that polyseme puts before a decoder's texts. The peers have it typed there.
    start: str = ""


def polyseme(setup: Setup, **options: str) -> Contender:
    import polyseme
    from polyseme.store import Store

    def run(path: Path, _: int) -> Callable[[], Any]:
        acts = polyseme.embed(path, setup.model, store=setup.store, device=setup.device, **options)

        def vectors() -> Any:
            found = np.stack([acts.layer(layer) for layer in acts.layers], axis=1)
            Store(setup.store).remove_set(acts.name)
            return found

        return vectors

    return run


def transformers(setup: Setup, *, cut: bool = False) -> Contender:
    """With ``cut``, a text ends at its last target, which a decoder allows."""
    model = _plain(setup)
    return _sorted(
        setup, lambda inputs: model(**inputs, output_hidden_states=True).hidden_states, cut=cut
    )


def nnsight(setup: Setup) -> Contender:
    """Around the model without its head."""
    import nnsight

    model = nnsight.NNsight(_plain(setup))
    blocks = model.h if hasattr(model, "h") else model.layers

    def forward(inputs: Any) -> Any:
        with model.trace(**inputs):
            states = nnsight.save([block.input for block in blocks])
            states.append(model.output.last_hidden_state)
        return states

    return _sorted(setup, forward)


def transformer_lens(setup: Setup) -> Contender:
    """It keeps only the residual stream, and is stopped before the head."""
    import torch
    from transformer_lens import TransformerBridge

    model = TransformerBridge.boot_transformers(
        setup.model, device=setup.device, dtype=torch.float32
    )
    depth = model.cfg.n_layers
    names = [f"blocks.{number}.hook_resid_pre" for number in range(depth)]

    def forward(inputs: Any) -> Any:
        last, cache = model.run_with_cache(
            inputs["input_ids"],
            attention_mask=inputs["attention_mask"],
            names_filter=names,
            stop_at_layer=depth,
        )
        return [*(cache[name] for name in names), model.ln_final(last)]

    return _sorted(setup, forward)


def _plain(setup: Setup) -> Any:
    import torch
    from transformers import AutoModel

    model = AutoModel.from_pretrained(setup.model, dtype=torch.float32)
    model.config.use_cache = False
    return model.to(setup.device)


def _sorted(setup: Setup, forward: Callable[[Any], Any], *, cut: bool = False) -> Contender:
    """Each text once, sorted by length. ``forward`` gives every layer of a padded batch."""
    import torch
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(setup.model, padding_side="right")
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token

    @torch.inference_mode()
    def run(path: Path, size: int) -> Callable[[], Any]:
        texts, found = workloads.read(path, setup.start), {}
        if cut:
            texts = [(text[: max(end for _, end in spans)], spans) for text, spans in texts]
        for batch in _batches([len(tokenizer.tokenize(text)) for text, _ in texts], size):
            inputs = tokenizer([texts[n][0] for n in batch], padding=True, return_tensors="pt")
            states = torch.stack(forward(inputs.to(setup.device)), dim=2)
            for row, number in enumerate(batch):
                pieces = workloads.pieces(inputs.encodings[row].offsets, texts[number][1])
                found[number] = torch.stack([states[row, own].mean(0) for own in pieces]).cpu()
        return lambda: np.concatenate([found[number] for number in sorted(found)])

    return run


def minicons(setup: Setup, *, sort: bool) -> Contender:
    """It passes a text through the model once for each target."""
    import torch
    from minicons.cwe import CWE

    model = CWE(setup.model, setup.device)
    model.model.float()

    @torch.inference_mode()
    def run(path: Path, size: int) -> Callable[[], Any]:
        texts = workloads.read(path, setup.start)
        targets = [(text, span) for text, spans in texts for span in spans]
        lengths = [len(model.tokenizer.tokenize(text)) if sort else 0 for text, _ in targets]
        found: dict[int, Any] = {}
        for batch in _batches(lengths, size):
            layers = model.extract_representation([targets[n] for n in batch], layer="all")
            found.update(zip(batch, torch.stack(layers, dim=1), strict=True))
        return lambda: np.stack([found[number] for number in sorted(found)])

    return run


def neurox(setup: Setup) -> Contender:
    """It takes one text at a time, and gives a vector for each word between spaces."""
    from neurox.data.extraction import transformers_extractor as extractor

    model, tokenizer = extractor.get_model_and_tokenizer(setup.model, setup.device)

    def run(path: Path, _: int) -> Callable[[], Any]:
        found, counts = [], dict[str, int]()
        for text, spans in workloads.read(path):
            words, _ = extractor.extract_sentence_representations(
                text, model, tokenizer, setup.device, True, "average", counts
            )
            for start, end in spans:
                found.append(
                    words[:, text.count(" ", 0, start) : text.count(" ", 0, end) + 1].mean(1)
                )
        return lambda: np.stack(found)

    return run


def _batches(lengths: Sequence[int], size: int) -> list[list[int]]:
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    return [order[first : first + size] for first in range(0, len(order), size)]
