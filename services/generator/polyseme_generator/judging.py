"""Three judges of whether sentences mean the same. Each gives log-odds: above 0 is yes."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from polyseme.analyses import Findings
from polyseme.errors import ModelError
from polyseme.requests.generator import JudgeRequest, Pair
from polyseme_generator.chats import Chat
from polyseme_generator.classifying import classify
from polyseme_generator.decoding.search import Tokens
from polyseme_generator.decoding.stepping import shared_length
from polyseme_generator.models import Model
from polyseme_generator.network import Network
from polyseme_generator.workbench import Workbench

#: The prompt, and the first tokens of Yes and of No.
_Question = tuple[Tokens, int, int]

_OPENING = (
    "I will show you pairs of sentences, A and B. For each pair, tell me whether the two mean the "
    "same. Reply with one word, Yes or No.",
    "Understood. Show me the first pair.",
)
# Each answer is shown with much and with little overlap in words.
_SOLVED = (
    (
        "The museum lent the tapestry to the cathedral for the winter.",
        "The cathedral lent the tapestry to the museum for the winter.",
        "No",
    ),
    (
        "Heavy snow kept the mountain road closed until Thursday.",
        "Nobody could drive over the mountain before Thursday, as so much snow had fallen.",
        "Yes",
    ),
    (
        "In 1962 the mill was sold, and a year later it became a school.",
        "The mill was sold in 1962 and became a school a year later.",
        "Yes",
    ),
    (
        "Few of the passengers had heard the announcement.",
        "Almost everyone on board knew what had been announced.",
        "No",
    ),
    (
        "How much would it cost to have the piano tuned?",
        "What is the price of a piano tuning?",
        "Yes",
    ),
    (
        "The committee will publish its report in the spring.",
        "The committee will publish its report in the spring, unless the minister objects.",
        "No",
    ),
)
#: In the form of the tasks that Flan models were tuned on.
_FLAN_QUESTION = (
    "Sentence 1: {}\nSentence 2: {}\nDo these two sentences mean the same thing?\n"
    "OPTIONS:\n- no\n- yes"
)
_BATCH_PAIRS = 16


def judge(bench: Workbench, request: JudgeRequest) -> Findings:
    info, warnings = bench.model.info, []
    if info.kind == "classifier":
        scores, reasons = _entailment(bench, request.pairs)
    elif info.kind == "causal":
        chat = Chat(bench.model)
        asked = [question(chat, pair) for pair in request.pairs]
        scores, reasons = _yes_over_no(bench, "parapluie", asked)
        if not info.has_chat_template:
            warnings.append(f"{info.name} has no chat template, so it judged a plain transcript")
    else:
        scores, reasons = _yes_over_no(bench, "question", _flan(bench.model, request.pairs))
    table = pd.DataFrame({"score": scores, "reason": reasons})
    return Findings({"scores": table.astype({"score": float, "reason": str})}, warnings)


def _entailment(bench: Workbench, pairs: Sequence[Pair]) -> tuple[list[float], list[str]]:
    """The log-odds of entailment in the weaker direction."""
    info = bench.model.info
    entails = [label.lower().startswith("entail") for label in info.labels]
    if sum(entails) != 1 or len(entails) < 2:
        raise ModelError(
            f"{info.name} is no NLI model: its classes are {', '.join(info.labels)}, "
            "and a judge needs entailment among others"
        )
    logits, reasons = classify(bench, [way for pair in pairs for way in (pair, pair[::-1])])
    others = [not entailment for entailment in entails]
    odds = logits[:, entails.index(True)] - logits[:, others].logsumexp(1)
    either = [there or back for there, back in zip(reasons[::2], reasons[1::2], strict=True)]
    return odds[::2].minimum(odds[1::2]).tolist(), either


def question(chat: Chat, pair: Pair) -> _Question:
    """The FS-DIRECT form of Lemesle et al.'s ParaPLUIE, which shows six solved pairs first.

    The answers are written out, since a template decides how their first tokens look.
    """
    turns = list(_OPENING)
    for first, second, answer in (*_SOLVED, (*pair, "")):
        turns += [f'A: "{first}"\nB: "{second}"', answer]
    yes, no = (chat.encode([*turns[:-1], answer]) for answer in ("Yes", "No"))
    shared = shared_length([yes, no])
    if shared == min(len(yes), len(no)):
        raise ModelError("this model's tokenizer does not tell Yes from No, so it cannot judge")
    return yes[:shared], yes[shared], no[shared]


def _flan(model: Model, pairs: Sequence[Pair]) -> list[_Question]:
    yes, no = (model.encode(answer, add_special_tokens=False)[0] for answer in ("yes", "no"))
    # BART's first token is forced, and so is no answer.
    if yes == no or len(model.start) > 1:
        raise ModelError(f"{model.info.name} cannot judge: its first token cannot say yes or no")
    prompts = (_FLAN_QUESTION.format(*pair) for pair in pairs)
    return [(model.encode(prompt, split_special_tokens=True), yes, no) for prompt in prompts]


def _yes_over_no(
    bench: Workbench, method: str, questions: Sequence[_Question]
) -> tuple[list[float], list[str]]:
    """log p(yes) - log p(no), at the first token of each answer."""
    reasons = [bench.model.overflow(len(prompt)) for prompt, _, _ in questions]
    usable = [each for each, reason in zip(questions, reasons, strict=True) if not reason]
    scores = iter(bench.score(method, usable, partial(_ask, bench)))
    return [math.nan if reason else next(scores)[0] for reason in reasons], reasons


def _ask(
    bench: Workbench, network: Network, jobs: dict[Path, _Question], on_batch: Callable[[], None]
) -> Iterator[tuple[Path, list[float]]]:
    stepper, paths = network.stepper(), sorted(jobs, key=jobs.__getitem__)
    if bench.model.info.kind != "causal":
        # An encoder shares no prefix, and pads each batch to its longest.
        paths.sort(key=lambda path: len(jobs[path][0]))
    for start in range(0, len(paths), _BATCH_PAIRS):
        waiting = {jobs[path][0]: path for path in paths[start : start + _BATCH_PAIRS]}
        while waiting:
            on_batch()
            for prompt, (logits,) in stepper.step(dict.fromkeys(waiting, ((),))).items():
                path = waiting.pop(prompt)
                _, yes, no = jobs[path]
                scores = [float(logits[yes]) - float(logits[no])]
                bench.check_numbers(scores)
                yield path, scores
