"""A sequence classifier that can be told which tokens the question is about."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors.torch import load_file
from torch import Tensor, nn

from polyseme.models import memory
from polyseme.models.loading import load_config, load_tokenizer, load_weights
from polyseme.models.randomness import seeded
from polyseme.requests.tuning import CheckpointInfo, Marking
from polyseme_embedder.models import Model, loading, refuse_gaps
from polyseme_embedder.tuning.batches import PASS_TOKENS, divide_passes
from polyseme_embedder.tuning.marking import Marked
from polyseme_embedder.tuning.tensor_files import save_tensors

_MARKER_FILE = "marker.safetensors"
# As a share of a word embedding's size. At the rates of fine-tuning a marker that began at zero
# would stay too small to be seen.
_MARKER_SCALE = 0.5


needing_memory = partial(
    memory.needing_memory,
    "this model",
    "Train with a smaller --batch-size or --max-tokens, or use --device cpu",
)


class Classifier(nn.Module):
    def __init__(self, model: Model, labels: Sequence[str], marking: Marking) -> None:
        super().__init__()
        self._source, self._marking = model.source, marking
        with loading(model.source):
            self.network: Any
            self.network, report = load_weights(
                model.source,
                transformers.AutoModelForSequenceClassification,
                transformers,
                torch.float32,
                id2label=dict(enumerate(labels)),
                label2id={label: number for number, label in enumerate(labels)},
            )
        prefix = f"{self.network.base_model_prefix}."
        missing = [*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])]
        refuse_gaps(model.source, [k.removeprefix(prefix) for k in missing if k.startswith(prefix)])
        self._padding_id: int = model.config.pad_token_id or 0
        # XLNet classifies from its last token, and its positions are relative.
        self._pads_left = getattr(model.config, "summary_type", "") == "last"
        accepted = inspect.signature(self.network.forward).parameters
        self._takes_types = marking == "token_types" or (
            model.tokenizer.uses_token_types and "token_type_ids" in accepted
        )
        width = self.network.get_input_embeddings().weight.shape[1]
        self.marker = nn.Parameter(torch.zeros(width)) if marking == "marker" else None

    @classmethod
    def untrained(
        cls, model: Model, labels: Sequence[str], marking: Marking, seed: int
    ) -> "Classifier":
        with seeded(seed), torch.no_grad():
            classifier = cls(model, labels, marking)
            network = classifier.network
            # A head that the model came with answers another question.
            encoder = set(network.base_model.modules())
            for layer in network.modules():
                if isinstance(layer, nn.Linear) and layer not in encoder:
                    layer.weight.normal_(0, getattr(model.config, "initializer_range", 0.02))
                    if layer.bias is not None:
                        layer.bias.zero_()
            if classifier.marker is not None:
                size = float(network.get_input_embeddings().weight.std())
                classifier.marker.normal_(0, _MARKER_SCALE * size)
        return classifier

    @classmethod
    def trained(cls, model: Model, info: CheckpointInfo) -> "Classifier":
        with seeded(0):
            classifier = cls(model, info.labels, info.marking)
        if classifier.marker is not None:
            saved = load_file(Path(model.source.location, _MARKER_FILE))
            classifier.marker = nn.Parameter(saved["marker"])
        return classifier

    def save(self, folder: Path) -> None:
        source = self._source
        with loading(source):
            tokenizer = load_tokenizer(source, load_config(source, transformers), transformers).own
        tokenizer.save_pretrained(folder)
        self.network.config.architectures = [type(self.network).__name__]
        self.network.config.save_pretrained(folder)
        weights = {name: t.contiguous().cpu() for name, t in self.network.state_dict().items()}
        save_tensors(weights, folder / "model.safetensors", {"format": "pt"})
        if self.marker is not None:
            save_tensors({"marker": self.marker.detach().cpu()}, folder / _MARKER_FILE, {})

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def passes(self, inputs: Sequence[Marked]) -> list[list[int]]:
        return divide_passes([len(i.ids) for i in inputs], PASS_TOKENS[self.device.type])

    def forward(self, inputs: Sequence[Marked], target_only: bool = False) -> Tensor:
        """(inputs, labels) logits."""
        shape = (len(inputs), max(len(i.ids) for i in inputs))
        ids = torch.full(shape, self._padding_id)
        types, visible, marks = torch.zeros((3, *shape), dtype=torch.long)
        for row, one in enumerate(inputs):
            first = shape[1] - len(one.ids) if self._pads_left else 0
            own = slice(first, first + len(one.ids))
            ids[row, own], types[row, own] = torch.tensor(one.ids), torch.tensor(one.types)
            marks[row, own][list(one.target)] = 1
            visible[row, own] = 1
            if target_only:
                text = slice(first + one.text.start, first + one.text.stop)
                visible[row, text] = marks[row, text]
        ids, types, visible, marks = (t.to(self.device) for t in (ids, types, visible, marks))

        given = {"attention_mask": visible}
        if self._takes_types:
            given["token_type_ids"] = types + marks if self._marking == "token_types" else types
        if self.marker is None:
            given["input_ids"] = ids
        else:
            words = self.network.get_input_embeddings()(ids)
            given["inputs_embeds"] = words + marks[..., None] * self.marker
        logits: Tensor = self.network(**given, return_dict=True).logits
        return logits.float()

    @torch.no_grad()
    def log_probabilities(
        self, inputs: Sequence[Marked], on_pass: Callable[[int], None], target_only: bool = False
    ) -> Tensor:
        """(inputs, labels), in float32. ``on_pass`` is told how many inputs are done."""
        self.eval()
        scores, done = torch.empty(len(inputs), self.network.config.num_labels), 0
        for rows in self.passes(inputs):
            on_pass(done)
            scores[rows] = self([inputs[row] for row in rows], target_only).log_softmax(1).cpu()
            done += len(rows)
        return scores
