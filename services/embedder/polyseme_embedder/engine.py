"""The embedder, in this process."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from polyseme.activations import (
    Alignment,
    EmbedSettings,
    Extraction,
    InlineVectors,
    ModelInfo,
    Selection,
    SetInfo,
    Token,
    Vectors,
)
from polyseme.analyses import Findings
from polyseme.cancellation import stop_if_cancelled
from polyseme.corpus import Example, targets_digest
from polyseme.errors import InputError, ModelError
from polyseme.models.catalog import Catalog
from polyseme.models.devices import check_backend, check_device, choose_device
from polyseme.models.text_limit import refuse_long
from polyseme.progress import OnProgress, silent
from polyseme.protocols import ServiceInfo
from polyseme.requests.prediction import Prediction
from polyseme.requests.tuning import (
    CheckpointInfo,
    Classification,
    Classified,
    FineTuning,
    TuningEstimate,
)
from polyseme.store import Store
from polyseme.store.checkpoints import RECORD, Checkpoints, is_checkpoint_name
from polyseme.store.plans import SetPlan, family_name, serves
from polyseme.store.sets import SetFolder
from polyseme.store.shards import Shard
from polyseme.version import __version__
from polyseme_embedder.alignment import AlignedText, Aligner, group_by_text
from polyseme_embedder.borrowing import borrow
from polyseme_embedder.filling import fill
from polyseme_embedder.importing import import_transformers
from polyseme_embedder.models import Model
from polyseme_embedder.networks import Networks
from polyseme_embedder.remembering import recall_model
from polyseme_embedder.repeating import context_warnings, least_window
from polyseme_embedder.sharding import divide
from polyseme_embedder.sharing import Sharing, is_small
from polyseme_embedder.states import ReadStates, needs_every_token, storing_states

if TYPE_CHECKING:
    from polyseme_embedder.tuning.applying import Classifying
    from polyseme_embedder.tuning.run import Run

MOST_INLINE_EXAMPLES = 4096


class EmbedderEngine:
    """See ``polyseme.protocols.Embedder``. Safe to call from several threads."""

    def __init__(
        self,
        store: Store,
        device: str = "auto",
        catalog: Catalog | None = None,
        *,
        backend: str = "torch",
        batch_tokens: int = 0,
        loaded_models: int = 2,
    ) -> None:
        self._store = store
        self._device = check_device(device)
        self._catalog = catalog or Catalog()
        self._sharing = Sharing[list[AlignedText], Shard]()
        self._checkpoints = Checkpoints(store)
        self._networks = Networks(
            store.root, self._device, check_backend(backend), batch_tokens, loaded_models
        )
        self._opening = threading.Lock()

    def info(self) -> ServiceInfo:
        return ServiceInfo("embedder", __version__, self._store.id, self._device)

    def describe(self, model: str) -> ModelInfo:
        return self._model(model).info

    def tokenize(self, model: str, texts: Sequence[str]) -> list[list[Token]]:
        return list(map(list, self.tokenize_each(model, texts)))

    def tokenize_each(self, model: str, texts: Sequence[str]) -> Iterator[Sequence[Token]]:
        """For a server, which sends one text's tokens before it finds the next one's."""
        refuse_long(texts, "texts")
        tokenizer = self._model(model).tokenizer
        return (tokenizer.encode(text).tokens for text in texts)

    def align(self, examples: Sequence[Example], settings: EmbedSettings) -> list[Alignment]:
        aligner = Aligner(*self._resolve(settings, examples))
        found = {
            number: placed.alignment
            for text in group_by_text(examples)
            for number, placed in aligner.align(text).placed.items()
        }
        return [found[number] for number in range(len(examples))]

    def embed(self, examples: Sequence[Example], settings: EmbedSettings) -> InlineVectors:
        if len(examples) > MOST_INLINE_EXAMPLES:
            raise InputError(
                f"an inline batch holds at most {MOST_INLINE_EXAMPLES} examples, not "
                f"{len(examples)}: upload them as a corpus, and extract that"
            )
        asked = replace(settings, token_sums=False, token_layers=())
        model, settings = self._resolve(asked, examples)
        aligned = list(map(Aligner(model, settings).align, group_by_text(examples)))
        network = self._networks.body(model, settings)

        def compute(
            groups: list[list[AlignedText]], on_batch: Callable[[], None] = lambda: None
        ) -> list[Shard]:
            kind = ReadStates(groups, settings, model.info.width)
            network.run(kind, on_batch)
            return kind.shards

        if is_small(examples):
            shard = self._sharing.answer((network, settings), aligned, compute)
        else:
            (shard,) = compute([aligned], stop_if_cancelled)
        shard.check_finite()
        alignments = [target.alignment for target in shard.targets]
        return InlineVectors(alignments, shard.layers, _warnings(model, asked, examples))

    def upload(self, examples: Sequence[Example]) -> str:
        _refuse_long(examples)
        return self._store.write_corpus(examples)

    def extract(
        self,
        corpus: str,
        settings: EmbedSettings,
        on_progress: OnProgress = silent,
        within: str = "",
    ) -> Extraction:
        # A model or settings that cannot be used are refused before the corpus is looked for.
        self._resolve(settings, ())
        asked, examples = settings, self._store.read_corpus(corpus)
        model, settings = self._resolve(asked, examples)
        texts, targets = group_by_text(examples), targets_digest(examples)
        room = settings.window - len(model.frame(settings))
        recentred = model.converted and any(
            len(model.tokenizer.encode(text.text, settings.mask_token).ids) > room for text in texts
        )

        def find(info: ModelInfo, of: str = targets) -> SetFolder | None:
            family = family_name(info, settings, of, settings.precision, recentred)
            return self._store.find_set(family, settings)

        folder = model.find_stored(find, (text.text for text in texts)) or self._store.create_set(
            SetPlan(
                model.info,
                settings,
                targets,
                len(examples),
                divide(texts, model, settings),
                settings.precision,
                recentred,
            )
        )
        folder.note_corpus(corpus)
        repairs = [f"{damage}, and was made again" for damage in folder.damage()]
        folder.discard_damage()
        shards = [[texts[number] for number in shard] for shard in folder.plan.shards]
        aligner = Aligner(model, folder.plan.settings, needs_every_token(folder.plan.settings))
        whole = find(model.info, within) if within else None
        if whole and serves(whole.plan.settings, folder.plan.settings):
            borrow(folder, whole, shards, aligner)
        computed = fill(
            folder,
            shards,
            aligner,
            partial(storing_states, folder),
            partial(self._networks.body, model, settings),
            f"Embedding with {model.info.name}",
            on_progress,
            partial(self._networks.weigh, model, folder),
        )
        folder.seal()
        selection = Selection(folder.name, corpus, settings.layers)
        warnings = (*repairs, *_warnings(model, asked, examples))
        return Extraction(folder.info(), selection, computed, warnings)

    def predict(self, request: Prediction, on_progress: OnProgress = silent) -> Findings:
        from polyseme_embedder.prediction.job import Job
        from polyseme_embedder.prediction.kinds import answering
        from polyseme_embedder.prediction.refusing import head_warnings, refuse_headless

        answer = answering(request.kind)
        model, settings = self._resolve(request.embedding, ())
        refuse_headless(model)
        load = partial(self._networks.with_head, model, settings)
        found = answer(request, Job(request, model, settings, self._store, load, on_progress))
        return Findings(found.tables, [*head_warnings(model), *found.warnings])

    def get_set(self, name: str) -> SetInfo:
        return self._store.set_folder(name).info()

    def list_sets(self) -> list[SetInfo]:
        return self._store.list_sets()

    def read_alignments(self, name: str) -> list[Alignment]:
        return [target.alignment for target in self._store.open_set(name).targets()]

    def read_layer(self, name: str, layer: int) -> Vectors:
        stored = self._store.open_set(name)
        return stored.layer(*stored.info.model.resolve_layers([layer]))

    def delete_set(self, name: str) -> None:
        self._store.remove_set(name)

    def estimate_tuning(self, request: FineTuning) -> TuningEstimate:
        return self._tuning(request).estimate()

    def fine_tune(self, request: FineTuning, on_progress: OnProgress = silent) -> CheckpointInfo:
        return self._tuning(request).finish(on_progress)

    def get_checkpoint(self, name: str) -> CheckpointInfo:
        if info := self._model(name).checkpoint:
            return info
        raise ModelError(f"{name} is not a checkpoint that polyseme trained: it has no {RECORD}")

    def classify(self, request: Classification, on_progress: OnProgress = silent) -> Classified:
        self.get_checkpoint(request.checkpoint)
        model, examples = self._model(request.checkpoint), self._store.read_corpus(request.corpus)
        _refuse_long(examples)
        return self._classifying.classify(model, examples, request.target_only, on_progress)

    def _tuning(self, request: FineTuning) -> Run:
        import_transformers()
        from polyseme_embedder.tuning.run import Run

        return Run(self._store, self._model(request.model), request, choose_device(self._device))

    @cached_property
    def _classifying(self) -> Classifying:
        import_transformers()
        from polyseme_embedder.tuning.applying import Classifying

        return Classifying(self._checkpoints, self._device)

    def _model(self, name: str) -> Model:
        catalog = self._catalog
        # A copy of a checkpoint's folder often keeps its name.
        if is_checkpoint_name(name) and (
            self._checkpoints.has(name) or not catalog.has_folder(name)
        ):
            catalog = Catalog({name: self._checkpoints.folder(name)})
        with self._opening:
            return recall_model(self._store.root, catalog.find(name))

    def _resolve(
        self, settings: EmbedSettings, examples: Sequence[Example]
    ) -> tuple[Model, EmbedSettings]:
        """The model, and the settings as they take effect on it and on these examples."""
        _refuse_long(examples)
        model = self._model(settings.model)
        info, least = model.info, least_window(model, settings)
        if settings.mask_token and not info.mask_token:
            raise InputError(f"{info.name} has no mask token, so it cannot take --mask-token")
        window = settings.window or info.max_tokens
        if not least <= window <= info.max_tokens:
            raise InputError(
                f"{info.name} takes windows of {least} to {info.max_tokens} tokens, not {window}"
            )
        return model, replace(
            settings,
            layers=info.resolve_layers(settings.layers),
            token_layers=settings.token_layers and info.resolve_layers(settings.token_layers),
            window=window,
            start_token=info.starts(settings),
            repeat_text=info.repeats(settings),
            mask_token=settings.mask_token and info.count_masked(e.text for e in examples) > 0,
        )


def _refuse_long(examples: Sequence[Example]) -> None:
    refuse_long((example.text for example in examples), "examples")


def _warnings(model: Model, asked: EmbedSettings, examples: Sequence[Example]) -> tuple[str, ...]:
    info = model.info
    warnings = context_warnings(model, asked, examples)
    warnings += info.mask_warnings((e.text for e in examples), asked.mask_token)
    if info.kind == "decoder" and not (model.frame(asked).before or asked.repeat_text):
        has_one = info.start_token or model.tokenizer.frame.before
        cause = "is given no start token" if has_one else "has no BOS or EOS token to start with"
        warnings.append(
            f"{info.name} {cause}, so each text begins in its first position, whose outsized "
            "vector holds little word meaning and can decide variances, distances and CKA"
        )
    return tuple(warnings)
