"""From the settings to the prompts and decodings that are run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from polyseme.errors import InputError
from polyseme.requests.generator import DECODINGS, Decoding, GeneratorModel, Prompt
from polyseme_flows.paraphrase.prompts import BUILT_IN, FRENCH, PromptFile, read_prompt_file
from polyseme_flows.paraphrase.settings import STARTS, ParaphraseSettings

T = TypeVar("T")

_EXAMPLES = (0, 1, 4)


class Style(NamedTuple):
    """Where a prompt stands in the grid."""

    prompt: str
    examples: int
    example_set: str
    start: str


#: An encoder-decoder's one prompt.
_PREFIXED = Style("prefix", 0, "none", "prefix")


@dataclass(frozen=True)
class Grid:
    prompts: dict[Style, Prompt]
    decodings: dict[str, Decoding]

    def styles(self, model: GeneratorModel) -> list[Style]:
        return list(self.prompts) if model.kind == "causal" else [_PREFIXED]


def plan_grid(settings: ParaphraseSettings, languages: Sequence[str] = ("en",)) -> Grid:
    def axis(given: Iterable[T], every: Iterable[T], default: Iterable[T]) -> list[T]:
        return list(dict.fromkeys(given or (every if settings.grid else default)))

    built_in = FRENCH if settings.fact_check and set(languages) == {"fr"} else BUILT_IN
    file = read_prompt_file(settings.prompt_file) if settings.prompt_file else built_in
    sets = axis(settings.example_sets, file.examples, list(file.examples)[:1])
    for name in sets:
        if name not in file.examples:
            held = ", ".join(file.examples) or "none"
            raise InputError(f"the prompt has no example set {name!r}. It has {held}")
    available = min((len(file.examples[name]) for name in sets), default=0)
    possible = [count for count in _EXAMPLES if count <= available]
    prompts = {}
    for count in axis(settings.examples, possible, [min(available, _EXAMPLES[-1])]):
        if not 0 <= count <= available:
            raise InputError(f"the prompt can show 0 to {available} examples, not {count}")
        for name in sets if count else ["none"]:
            for start in axis(settings.starts, STARTS, ["continued"]):
                title = f"{count} {name} {start}" if count else f"0 {start}"
                prompts[Style(title, count, name, start)] = _prompt(file, name, count, start)
    decodings = {
        name: replace(DECODINGS[name], max_new_tokens=settings.max_new_tokens)
        for name in axis(settings.decodings, DECODINGS, ["light"])
    }
    return Grid(prompts, decodings)


def _prompt(file: PromptFile, name: str, count: int, start: str) -> Prompt:
    return file.prompt(file.examples.get(name, ())[:count], continued=start == "continued")
