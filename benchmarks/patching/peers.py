"""A map of patches by nnsight and by TransformerLens, each spared all the work that it can be.

Texts of one length run together without padding, the head is applied at the last position alone,
and a batch holds the patches of many pairs.
"""

from collections.abc import Iterator
from itertools import groupby, product
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from transformers import AutoModelForCausalLM, AutoTokenizer

from polyseme.readers.marks import remove_marks

CHANGES = ("effect", "unrelated", "random")


class Text(NamedTuple):
    ids: list[int]
    #: The target's position, and the last.
    sites: tuple[int, int]


class Peer:
    """For GPT-2's architecture, and targets and answers of one token."""

    def __init__(self, model: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(model)

    def record(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """(inputs, layers, positions, width), and the last position's logits."""
        raise NotImplementedError

    def patched(self, ids: Tensor, layer: int, at: Tensor, values: Tensor, own: Tensor) -> Tensor:
        """The last position's logits. ``own`` are the inputs' unchanged states at that layer."""
        raise NotImplementedError

    @torch.no_grad()
    def map(self, pairs: pd.DataFrame, size: int, changes: int) -> np.ndarray:
        """(pairs, sites, layers, changes), from the table ``pairs`` of polyseme's result."""
        texts = [
            list(map(self.text, row))
            for row in pairs[["base", "source", "unrelated_text"]].to_numpy()
        ]
        answers = pairs[["source_answer", "base_answer"]].map(
            lambda word: self.tokenizer.encode(f" {word}")[0]
        )
        asked = torch.tensor(answers.to_numpy())
        needed = {tuple(text.ids) for row in texts for text in row[: 2 + (changes > 1)]}
        known = {}
        for batch in _batches(sorted(needed, key=len), len, size):
            known.update(
                zip(batch, zip(*self.record(torch.tensor(batch)), strict=True), strict=True)
            )

        def state(pair: int, role: int, site: int, layer: int) -> Tensor:
            text = texts[pair][role]
            return known[tuple(text.ids)][0][layer, text.sites[site]]

        def value(pair: int, site: int, change: int, layer: int) -> Tensor:
            if CHANGES[change] != "random":
                return state(pair, 1 + change, site, layer)
            base, source = (state(pair, role, site, layer) for role in range(2))
            noise = torch.randn_like(base)
            return base + noise * (source - base).norm() / noise.norm()

        def length(cell: tuple[int, ...]) -> int:
            return len(texts[cell[0]][0].ids)

        layers = len(next(iter(known.values()))[0])
        cells = sorted(product(range(len(texts)), range(2), range(changes)), key=length)
        found = np.zeros((len(texts), 2, layers, changes))
        for layer, batch in product(range(layers), _batches(cells, length, size)):
            numbers, sites, kinds = map(list, zip(*batch, strict=True))
            bases = [texts[number][0] for number in numbers]
            states, plain = zip(*(known[tuple(base.ids)] for base in bases), strict=True)
            logits = self.patched(
                torch.tensor([base.ids for base in bases]),
                layer,
                torch.tensor([base.sites[site] for base, site in zip(bases, sites, strict=True)]),
                torch.stack([value(*cell, layer) for cell in batch]),
                torch.stack([own[layer] for own in states]),
            )
            moved = logits.gather(1, asked[numbers]) - torch.stack(
                [own[asked[n]] for own, n in zip(plain, numbers, strict=True)]
            )
            found[numbers, sites, layer, kinds] = moved[:, 0] - moved[:, 1]
        return found

    def text(self, marked: str) -> Text:
        text, (span,) = remove_marks(marked)
        encoded = self.tokenizer(text)
        target = encoded.char_to_token(span.end - 1) + 1
        return Text(
            [self.tokenizer.bos_token_id, *encoded.input_ids], (target, len(encoded.input_ids))
        )


def _batches(items: list, length, size: int) -> Iterator[list]:
    for _, same in groupby(items, length):
        own = list(same)
        yield from (own[start : start + size] for start in range(0, len(own), size))


class Nnsight(Peer):
    def __init__(self, model: str, skipping: bool = False) -> None:
        """With ``skipping``, the blocks below the patch are given their output and do not run."""
        import nnsight

        super().__init__(model)
        self._model = nnsight.NNsight(AutoModelForCausalLM.from_pretrained(model).eval())
        self._entered = [*self._model.transformer.h, self._model.transformer.ln_f]
        self._skipping = skipping

    def record(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        with self._model.trace(ids, logits_to_keep=1, use_cache=False):
            states = torch.stack([module.input for module in self._entered], 1).save()
            logits = self._model.output.logits[:, -1].save()
        return states, logits

    def patched(self, ids: Tensor, layer: int, at: Tensor, values: Tensor, own: Tensor) -> Tensor:
        with self._model.trace(ids, logits_to_keep=1, use_cache=False):
            for block in self._entered[: layer * self._skipping]:
                block.skip(own)
            self._entered[layer].input[torch.arange(len(ids)), at] = values
            logits = self._model.output.logits[:, -1].save()
        return logits  # noqa: RET504  The trace must end first.


class TransformerLens(Peer):
    """Its ``start_at_layer`` runs the earlier blocks all the same, so that is not used."""

    def __init__(self, model: str) -> None:
        from transformer_lens.model_bridge import TransformerBridge

        super().__init__(model)
        self._model = TransformerBridge.boot_transformers(model, device="cpu")
        depth = self._model.cfg.n_layers
        self._hooks = [
            *(f"blocks.{n}.hook_in" for n in range(depth)),
            f"blocks.{depth - 1}.hook_out",
        ]

    def record(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        states = []
        logits = self._run(
            ids, [(name, lambda own, hook: states.append(own)) for name in self._hooks]
        )
        return torch.stack(states, 1), logits

    def patched(self, ids: Tensor, layer: int, at: Tensor, values: Tensor, own: Tensor) -> Tensor:
        def replace(states: Tensor, hook: object) -> Tensor:
            states[torch.arange(len(ids)), at] = values
            return states

        return self._run(ids, [(self._hooks[layer], replace)])

    def _run(self, ids: Tensor, hooks: list) -> Tensor:
        return self._model.run_with_hooks(ids, fwd_hooks=hooks, logits_to_keep=1, use_cache=False)[
            :, -1
        ]
