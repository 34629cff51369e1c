"""Candidates for each sentence, with the places of its target in them."""

from functools import partial

from polyseme.analyses import Findings
from polyseme.requests.generator import Decoding, RewordRequest
from polyseme_generator.decoding.constrained import ConstrainedSearch
from polyseme_generator.decoding.search import Search, Tokens, starting_with
from polyseme_generator.generating import SKIPPED, opening_tokens, prompting, typed_table
from polyseme_generator.models import Model
from polyseme_generator.rewording.copying import discourage_copying
from polyseme_generator.rewording.prompt import ENGLISH, FRENCH
from polyseme_generator.rewording.target import Target
from polyseme_generator.workbench import SearchJob, Workbench

#: Part of each stored search's name. Raise it when the same request would give other texts.
_RULES_VERSION = 1
_CANDIDATES = {"sentence": int, "rank": int, "text": str, "score": float}
_SPANS = dict.fromkeys(("candidate", "start", "end"), int)


def reword(bench: Workbench, request: RewordRequest) -> Findings:
    asking = FRENCH if request.language == "fr" else ENGLISH
    model, encode = bench.model, prompting(bench.model, (asking.prompt,))
    jobs, targets, skipped = [], {}, []
    for number, (text, spans) in enumerate(request.sentences):
        target = Target(request.sentences[number], model)
        causal = model.info.kind == "causal"
        (prompt,) = encode(asking.ask(text, target.phrases) if causal else text)
        length = len(model.encode(text, add_special_tokens=False))
        # What runs to twice its source's length is no rewording, and need not be waited for.
        decoding = Decoding(
            request.num_beams, max_new_tokens=min(request.max_new_tokens, 2 * length + 8)
        )
        fault = target.fault or model.overflow(len(prompt), decoding.max_new_tokens)
        if length >= request.max_new_tokens:
            fault = f"it is too long: {length} tokens, and the limit is {request.max_new_tokens}"
        if fault:
            skipped.append((number, fault))
            continue
        penalty, sizes = float(request.copy_penalty), (decoding.num_beams, decoding.max_new_tokens)
        words = request.openings[number] if request.openings else ""
        opening = opening_tokens(model, asking.prompt, words)
        begin = partial(_search, model, prompt, text, target, decoding, penalty, opening)
        deciding = ("reword", _RULES_VERSION, spans, penalty, sizes, *opening)
        jobs.append(SearchJob(prompt, deciding, begin))
        targets[number] = target

    candidates: list[tuple[object, ...]] = []
    places = []
    for number, generations in zip(targets, bench.search(jobs, request.batch_size), strict=True):
        for rank, (output, score, _) in enumerate(generations, 1):
            located = targets[number].locate(output.strip())
            assert located
            places += [(len(candidates), *span) for span in located]
            candidates.append((number, rank, output.strip(), score))
    return Findings(
        {
            "candidates": typed_table(candidates, _CANDIDATES),
            "spans": typed_table(places, _SPANS),
            "skipped": typed_table(skipped, SKIPPED),
        }
    )


def _search(
    model: Model,
    prompt: Tokens,
    text: str,
    target: Target,
    decoding: Decoding,
    penalty: float,
    opening: Tokens,
) -> Search:
    copying = discourage_copying(text, model, penalty, target.tokens)
    constraint = starting_with(model.start[1:] + opening, copying)
    return ConstrainedSearch(decoding, model.vocabulary, prompt, constraint, target)
