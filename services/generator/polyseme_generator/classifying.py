"""A sequence classifier's logits, for entailment and for toxicity."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import pandas as pd
import torch
from torch.nn.utils.rnn import pad_sequence

from polyseme.analyses import Findings
from polyseme.errors import ModelError
from polyseme.requests.generator import ToxicityRequest
from polyseme_generator.network import Network
from polyseme_generator.workbench import Workbench

#: What the model is called with: its tokens, and their types if it has any.
_Inputs = dict[str, list[int]]

_BATCH_TOKENS = {"cpu": 1024, "mps": 4096, "cuda": 16384}
#: DeBERTa projects all its relative positions in each pass, which costs as much as 85 tokens do.
#: So a full batch is worth its padding.
_PADDED = ("deberta-v2",)
_TOXIC = ("toxic", "toxicity", "offensive", "hate")


def classify(bench: Workbench, texts: Sequence[Sequence[str]]) -> tuple[torch.Tensor, list[str]]:
    """Logits for each text or pair. One that is too long has NaN, and the reason beside it."""
    model = bench.model
    inputs = [model.inputs(*parts, split_special_tokens=True) for parts in texts]
    reasons = [model.overflow(len(each["input_ids"])) for each in inputs]
    usable = [number for number, reason in enumerate(reasons) if not reason]
    logits = torch.full((len(texts), len(model.info.labels)), math.nan, dtype=torch.float64)
    if found := bench.score("logits", [inputs[n] for n in usable], partial(_run, bench)):
        logits[usable] = torch.tensor(found, dtype=torch.float64)
    return logits, reasons


def _run(
    bench: Workbench, network: Network, jobs: dict[Path, _Inputs], on_batch: Callable[[], None]
) -> Iterator[tuple[Path, list[float]]]:
    device, config = network.module.device, bench.model.config
    lengths = {path: len(inputs["input_ids"]) for path, inputs in jobs.items()}
    for batch in _batches(lengths, _BATCH_TOKENS[device.type], config.model_type in _PADDED):
        on_batch()
        rows = [jobs[path] | {"attention_mask": [1] * lengths[path]} for path in batch]
        inputs = {
            name: pad_sequence([torch.tensor(row[name]) for row in rows], True).to(device)
            for name in rows[0]
        }
        logits = network.module(**inputs).logits.float()
        bench.check_numbers(logits.flatten().tolist())
        yield from zip(batch, logits.tolist(), strict=True)


def _batches(lengths: dict[Path, int], tokens: int, padded: bool) -> Iterator[list[Path]]:
    """Unless they may be ``padded``, only inputs of one length go together."""
    batch: list[Path] = []
    for path in sorted(lengths, key=lengths.__getitem__):
        full = (len(batch) + 1) * lengths[path] > tokens
        if batch and (full or (not padded and lengths[batch[0]] < lengths[path])):
            yield batch
            batch = []
        batch.append(path)
    yield batch


def toxicity(bench: Workbench, request: ToxicityRequest) -> Findings:
    info = bench.model.info
    if info.kind != "classifier":
        raise ModelError(f"{info.name} is no classifier, so it cannot measure toxicity")
    labels = [label.lower() for label in info.labels]
    names = (request.label.lower(),) if request.label else _TOXIC
    toxic = next((labels.index(name) for name in names if name in labels), None)
    if toxic is None:
        raise ModelError(
            f"{info.name} has no class {names[0]!r}. Name the one that means toxic with "
            f"--toxicity-label: it has {', '.join(info.labels)}"
        )
    logits, reasons = classify(bench, [(text,) for text in request.texts])
    independent = bench.model.config.problem_type == "multi_label_classification"
    shares = logits.sigmoid() if independent or len(labels) == 1 else logits.softmax(1)
    table = pd.DataFrame({"toxicity": shares[:, toxic].numpy(), "reason": reasons})
    return Findings({"toxicity": table.astype({"reason": str})})
