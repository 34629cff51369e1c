"""The generator's two ways of writing: from prompts as they are, and from sentences."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product

import pandas as pd

from polyseme.analyses import Findings
from polyseme.errors import InputError, ModelError
from polyseme.requests.generator import Decoding, GenerateRequest, ParaphraseRequest, Prompt
from polyseme_generator.answers import Answer, frame, read_answer
from polyseme_generator.chats import Chat
from polyseme_generator.decoding.search import Tokens
from polyseme_generator.models import Model
from polyseme_generator.workbench import GenerationJob, Workbench

_GENERATIONS = {"prompt": int, "rank": int, "text": str, "score": float, "finished": bool}
_CANDIDATES = {
    **dict.fromkeys(("sentence", "prompt", "decoding", "rank"), int),
    **{"output": str, "score": float, "text": str, "formatted": bool, "finished": bool},
}
SKIPPED = {"sentence": int, "reason": str}
# What the published paraphrasers of a family were trained to see. BART's see the sentence alone.
_PREFIXES = {"t5": "paraphrase: ", "mt5": "paraphrase: "}


def generate(bench: Workbench, request: GenerateRequest) -> Findings:
    model, decoding = bench.model, request.decoding
    _check_generates(model)
    jobs = []
    for number, prompt in enumerate(request.prompts):
        tokens = model.encode(prompt)
        if not prompt.strip() or not tokens:
            raise InputError(f"prompts[{number}] is empty")
        if fault := model.overflow(len(tokens), decoding.max_new_tokens):
            raise InputError(f"prompts[{number}]: {fault}")
        jobs.append(GenerationJob(tokens, decoding))
    rows = [
        (number, rank, *generation)
        for number, generations in enumerate(bench.generate(jobs, request.batch_size))
        for rank, generation in enumerate(generations, 1)
    ]
    return Findings({"generations": typed_table(rows, _GENERATIONS)})


def paraphrase(bench: Workbench, request: ParaphraseRequest) -> Findings:
    """A sentence that one prompt cannot hold is skipped for all, so that they stay comparable."""
    model, causal = bench.model, bench.model.info.kind == "causal"
    prompts, decodings = request.prompts or (Prompt(),), request.decodings or (Decoding(),)
    encode = prompting(model, prompts, request.prefix)
    most_new = max(decoding.max_new_tokens for decoding in decodings)
    jobs: dict[tuple[int, int, int], GenerationJob] = {}
    skipped = []
    for number, sentence in enumerate(request.sentences):
        encoded = encode(sentence)
        fault = model.overflow(max(map(len, encoded)), most_new)
        if fault or not sentence.strip():
            skipped.append((number, f"as a prompt, {fault}" if fault else "it is empty"))
        elif not request.check_only:
            words = request.openings[number] if request.openings else ""
            for p, d in product(range(len(encoded)), range(len(decodings))):
                opening = opening_tokens(model, prompts[p], words)
                jobs[number, p, d] = GenerationJob(encoded[p], decodings[d], opening)

    rows, generated = [], bench.generate(list(jobs.values()), request.batch_size, request.best)
    for (number, p, d), generations in zip(jobs, generated, strict=True):
        for rank, (output, score, stopped) in enumerate(generations, 1):
            whole = Answer(output.strip(), stopped and bool(output.strip()), stopped)
            answer = read_answer(output, stopped, prompts[p]) if causal else whole
            rows.append((number, p, d, rank, output, score, *answer))
    return Findings(
        {
            "candidates": typed_table(rows, _CANDIDATES),
            "skipped": typed_table(skipped, SKIPPED),
        }
    )


def typed_table(rows: Sequence[tuple[object, ...]], columns: Mapping[str, type]) -> pd.DataFrame:
    return pd.DataFrame(list(rows), columns=list(columns)).astype(dict(columns))


def prompting(
    model: Model, prompts: tuple[Prompt, ...], prefix: str | None = None
) -> Callable[[str], list[Tokens]]:
    """From a sentence to what the model reads: a chat for each prompt, or the one prefixed text."""
    _check_generates(model)
    return _chatting(model, prompts) if model.info.kind == "causal" else _prefixing(model, prefix)


def opening_tokens(model: Model, prompt: Prompt, words: str) -> Tokens:
    """The first new tokens of an answer whose paraphrase begins with these words."""
    if not words:
        return ()
    if model.info.kind == "causal":
        before = prompt.answer.partition("{paraphrase}")[0]
        words = before.removeprefix(frame(prompt)[0] if prompt.continued else "") + words
    return model.encode(words, add_special_tokens=False, split_special_tokens=True)


def _check_generates(model: Model) -> None:
    if model.info.kind == "classifier":
        raise ModelError(f"{model.info.name} is a classifier, and cannot generate")


def _chatting(model: Model, prompts: tuple[Prompt, ...]) -> Callable[[str], list[Tokens]]:
    if not model.info.has_chat_template:
        raise ModelError(
            f"{model.info.name} has no chat template, so it cannot be asked for a paraphrase. "
            "Choose an instruction-tuned model, or a sequence-to-sequence paraphraser"
        )
    chat = Chat(model)
    return lambda sentence: [chat.encode(turns(prompt, sentence)) for prompt in prompts]


def turns(prompt: Prompt, sentence: str) -> list[str]:
    said = [prompt.instruction, prompt.acknowledgement] if prompt.instruction else []
    for source, example in prompt.examples:
        said.append(prompt.request.replace("{source}", source))
        said.append(prompt.answer.replace("{paraphrase}", example))
    said.append(prompt.request.replace("{source}", sentence))
    opening, _ = frame(prompt)
    return [*said, opening] if prompt.continued and opening else said


def _prefixing(model: Model, prefix: str | None) -> Callable[[str], list[Tokens]]:
    before = _PREFIXES.get(model.config.model_type, "") if prefix is None else prefix
    return lambda sentence: [model.encode(before + sentence, split_special_tokens=True)]
