"""A model at work: what the store lacks is computed, and kept as soon as it is finished."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import torch

from polyseme.errors import ModelError
from polyseme.progress import OnProgress, Progress
from polyseme.requests.generator import Decoding, Precision
from polyseme.store import Store
from polyseme_generator.decoding.batching import run_searches
from polyseme_generator.decoding.search import Search, Tokens, starting_with
from polyseme_generator.kept import Kept, keep, recall
from polyseme_generator.models import Model
from polyseme_generator.network import Network

Job = TypeVar("Job")
#: Does these jobs, yields each one's file and result, and calls back before each pass.
Work = Callable[[Network, dict[Path, Job], Callable[[], None]], Iterator[tuple[Path, Any]]]


class Generation(NamedTuple):
    text: str
    score: float
    finished: bool


class GenerationJob(NamedTuple):
    prompt: Tokens
    decoding: Decoding
    #: The tokens that it must write first.
    opening: Tokens = ()


class SearchJob(NamedTuple):
    prompt: Tokens
    #: As JSON, all that decides the result besides the model and the prompt.
    settings: object
    #: Called only if the store lacks the result.
    begin: Callable[[], Search]


@dataclass(frozen=True)
class Workbench:
    model: Model
    precision: Precision
    store: Store
    #: Called only if there is something to compute.
    network: Callable[[], Network]
    on_progress: OnProgress

    def generate(
        self, jobs: Sequence[GenerationJob], batch_size: int, best: int | None = None
    ) -> list[list[Generation]]:
        """Each job's generations, best first."""
        model, searches = self.model, []
        for prompt, how, opening in jobs:
            forced = starting_with(model.start[1:] + opening)
            begin = partial(Search, how, model.vocabulary, model.start[:1] or prompt, forced, best)
            settings = (_settings(how, best), opening) if opening else _settings(how, best)
            searches.append(SearchJob(prompt, settings, begin))
        return self.search(searches, batch_size)

    def search(self, jobs: Sequence[SearchJob], batch_size: int) -> list[list[Generation]]:
        model = self.model
        kept = Kept(self.store, "generations", model.info.weights_digest, model.misread_digest)
        steering = (
            self.precision,
            model.vocabulary,
            model.start,
            *["decoder"] * model.decodes_anew,
        )
        paths = [kept.path(*steering, job.prompt, job.settings) for job in jobs]
        found = self._complete(
            "generations", paths, jobs, partial(self._decode, batch_size), "Generating"
        )
        return [[Generation(**generation) for generation in each] for each in found]

    def score(self, method: str, jobs: Sequence[Job], work: Work[Job]) -> list[Any]:
        """A job is JSON: the tokens that are read, and whatever else decides its score."""
        kept = Kept(self.store, "scores", self.model.info.weights_digest, self.model.misread_digest)
        paths = [kept.path(self.precision, method, job) for job in jobs]
        return self._complete("scores", paths, jobs, work, "Scoring")

    def _complete(
        self, field: str, paths: list[Path], jobs: Sequence[Job], work: Work[Job], verb: str
    ) -> list[Any]:
        distinct = dict(zip(paths, jobs, strict=True))
        results = {path: held for path in distinct if (held := recall(path, field)) is not None}
        missing = {path: job for path, job in distinct.items() if path not in results}
        stage = f"{verb} with {self.model.info.name}"

        def report() -> None:
            self.on_progress(Progress(stage, len(results), len(distinct), field))

        if missing:
            network = self.network()
            with torch.inference_mode():
                for path, result in work(network, missing, report):
                    keep(path, field, result)
                    results[path] = result
            report()
        return [results[path] for path in paths]

    def _decode(
        self,
        batch_size: int,
        network: Network,
        jobs: dict[Path, SearchJob],
        on_step: Callable[[], None],
    ) -> Iterator[tuple[Path, Any]]:
        model = self.model
        searches: dict[Tokens, dict[Path, Search]] = {}
        for path, job in jobs.items():
            searches.setdefault(job.prompt, {})[path] = job.begin()
        for path, hypotheses in run_searches(network.stepper(), searches, on_step, batch_size):
            found = [Generation(model.text(h.tokens), h.score, h.finished) for h in hypotheses]
            self.check_numbers([generation.score for generation in found])
            yield path, [generation._asdict() for generation in found]

    def check_numbers(self, scores: Sequence[float]) -> None:
        if not torch.tensor(scores).isfinite().all():
            raise ModelError(
                f"{self.model.info.name} gave a score that is not a number, in {self.precision}"
            )


def _settings(decoding: Decoding, best: int | None) -> dict[str, float]:
    """A penalty of 2 is a penalty of 2.0."""
    fewer = {"best": best} if best and best < decoding.num_beams else {}
    return {name: float(value) for name, value in (asdict(decoding) | fewer).items()}
