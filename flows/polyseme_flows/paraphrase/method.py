"""The method of the paraphrase study."""

from dataclasses import asdict, replace
from typing import NamedTuple

import pandas as pd

from polyseme.corpus import digest
from polyseme.readers.languages import stemmer
from polyseme.requests.generator import (
    GeneratorModel,
    ParaphraseRequest,
    ToxicityRequest,
)
from polyseme_flows.paraphrase import tables
from polyseme_flows.paraphrase.choice import choice
from polyseme_flows.paraphrase.effects import effects
from polyseme_flows.paraphrase.finding import state_finding
from polyseme_flows.paraphrase.grid import Grid, plan_grid
from polyseme_flows.paraphrase.rebuilding import with_other_openings
from polyseme_flows.paraphrase.review import Decisions, pair_key, read_decisions, review_table
from polyseme_flows.paraphrase.screening import screen
from polyseme_flows.paraphrase.settings import ParaphraseSettings
from polyseme_flows.paraphrase.sources import Sources
from polyseme_flows.paraphrase.variety import offers
from polyseme_flows.services import Services
from polyseme_flows.steps.criteria import (
    Criteria,
    checked,
    criteria_table,
    judge_for,
    signed_together,
)
from polyseme_flows.steps.models import describe_generators
from polyseme_flows.steps.signatures import model_version, signature
from polyseme_flows.study import Outcome


class Plan(NamedTuple):
    sources: Sources
    grid: Grid
    models: list[GeneratorModel]
    decisions: Decisions
    #: How many of each search's best beams count. None for all.
    best: int | None
    #: How many further answers are asked for, each with another opening.
    openings: int
    #: By language.
    criteria: dict[str, Criteria]


def prepare(settings: ParaphraseSettings, services: Services) -> Plan:
    """Find every fault of the input, and of the models, without loading any weights."""
    sources = Sources(settings)
    grid = plan_grid(settings, sources.languages)
    decisions = {} if settings.review is None else read_decisions(settings.review)
    generator, models = services.generator, describe_generators(services, settings.models)
    for model in models:
        request = replace(_request(settings, model, grid, sources), check_only=True)
        skipped = generator.paraphrase(request).tables["skipped"]
        sources.skip(dict(zip(skipped["sentence"], skipped["reason"], strict=True)))
    criteria = {}
    for language in sources.languages:
        judge = judge_for(settings.judge_model, language, settings)
        criteria[language] = Criteria.of(judge, language, settings, settings.precision)
        sources.warnings += criteria[language].prepare(services)
    if settings.toxicity_model:
        generator.toxicity(ToxicityRequest(settings.toxicity_model, (), settings.toxicity_label))
    configurations = len(grid.decodings) * sum(len(grid.styles(model)) for model in models)
    best = settings.candidates or (1 if configurations > 1 else None)
    openings = settings.openings if configurations == 1 else 0
    return Plan(sources, grid, models, decisions, best, openings, criteria)


def method(settings: ParaphraseSettings, services: Services) -> Outcome:
    plan = prepare(settings, services)
    check, warnings = checked(services, plan.criteria.values(), settings.trust_judge)
    generated = pd.concat(
        [_generate(settings, plan, model, services) for model in plan.models], ignore_index=True
    )
    screened = screen(generated, plan.decisions, plan.criteria, settings, services)
    candidates = tables.grouped(screened).assign(offer=offers(screened, settings.offer))
    best = candidates[candidates["rank"] == 1]
    found = {
        "paraphrases": plan.sources.beside(tables.paraphrases(candidates)),
        "candidates": candidates,
        "review": review_table(candidates, plan.decisions),
        "configurations": tables.configurations(best),
        "by_corpus": tables.by_corpus(candidates),
        "effects": effects(best, settings.seed),
        "choice": choice(best, settings.seed),
        "failures": tables.failures(candidates),
        "judge_check": check,
        "criteria": criteria_table(plan.criteria.values()),
    }
    if settings.toxicity_model:
        found["toxicity"] = tables.toxicity(best)
    warnings += _warnings(settings, plan, candidates)
    signed = _sign(settings, plan, services)
    return Outcome(state_finding(found), found, plan.sources.skipped, warnings, signed)


def _request(
    settings: ParaphraseSettings, model: GeneratorModel, grid: Grid, sources: Sources
) -> ParaphraseRequest:
    return ParaphraseRequest(
        model.name,
        tuple(sentence.source for sentence in sources.sentences),
        tuple(grid.prompts.values()),
        tuple(grid.decodings.values()),
        settings.prefix,
        settings.precision,
        settings.batch_size,
    )


def _generate(
    settings: ParaphraseSettings, plan: Plan, model: GeneratorModel, services: Services
) -> pd.DataFrame:
    """The generator's candidates, with names for its indices."""
    request = replace(_request(settings, model, plan.grid, plan.sources), best=plan.best)
    found = services.generator.paraphrase(request, services.on_progress).tables["candidates"]
    found = with_other_openings(found, request, plan.sources.sentences, plan.openings, services)
    sentences = pd.DataFrame(plan.sources.sentences).rename_axis("sentence").reset_index()
    parts = (
        sentences.drop(columns="row").iloc[found["sentence"]].assign(model=model.name),
        pd.DataFrame(plan.grid.styles(model)).iloc[found["prompt"]],
        pd.DataFrame({"decoding": list(plan.grid.decodings)}).iloc[found["decoding"]],
        found.drop(columns=["sentence", "prompt", "decoding"]),
    )
    return pd.concat([part.reset_index(drop=True) for part in parts], axis=1)


def _warnings(settings: ParaphraseSettings, plan: Plan, candidates: pd.DataFrame) -> list[str]:
    warnings = [*plan.sources.warnings]
    kinds = {model.kind for model in plan.models}
    if settings.prefix is not None and "encoder-decoder" not in kinds:
        warnings.append("--prefix is for encoder-decoders, and was not used")
    chatting = settings.prompt_file or settings.examples or settings.example_sets or settings.starts
    if chatting and "causal" not in kinds:
        warnings.append("an encoder-decoder reads --prefix and the sentence, and no other prompt")
    for corpus, language in dict.fromkeys((s.corpus, s.language) for s in plan.sources.sentences):
        if language not in ("en", "fr"):
            warnings.append(
                f"{corpus} is read as language {language!r}, but the filter for explanations knows "
                "only English and French"
                + ("" if stemmer(language) else ", and its words are compared without stemming")
            )
    seen = set(map(pair_key, candidates["source"], candidates["text"]))
    if unused := sum(pair_key(*pair) not in seen for pair in plan.decisions):
        warnings.append(f"of the review table's decisions, {unused} concern no candidate here")
    return warnings


def _sign(settings: ParaphraseSettings, plan: Plan, services: Services) -> str:
    def version(name: str) -> str:
        return model_version(services.generator.describe(name))

    toxicity = "none"
    if settings.toxicity_model:
        label = f"/{settings.toxicity_label}" if settings.toxicity_label else ""
        toxicity = f"{version(settings.toxicity_model)}{label}<={settings.max_toxicity}"
    further = signed_together(list(plan.criteria.values()), services)
    counts = {"openings": plan.openings, "offer": settings.offer}
    further |= {name: str(count) for name, count in counts.items() if count}
    return signature(
        "paraphrase",
        model="+".join(map(model_version, plan.models)),
        prompts=digest([settings.prefix, *map(asdict, plan.grid.prompts.values())])[:10],
        decoding=",".join(plan.grid.decodings),
        tokens=settings.max_new_tokens,
        candidates=plan.best or "all",
        judge="+".join(dict.fromkeys(version(own.judge) for own in plan.criteria.values())),
        **further,
        toxicity=toxicity,
        review=digest(sorted(plan.decisions.items()))[:10] if plan.decisions else "none",
        precision=settings.precision,
        data=digest((s.source, s.language) for s in plan.sources.sentences)[:10],
        seed=settings.seed,
    )
