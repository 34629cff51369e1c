"""A prompt with its named sets of examples: the built-in one, or a file's."""

import json
from dataclasses import dataclass, field, fields
from pathlib import Path

from polyseme.errors import InputError
from polyseme.readers.text import read_settings_text
from polyseme.requests.generator import Pair, Prompt
from polyseme.settings import parse_settings

FORMAT_VERSION = 1


@dataclass(frozen=True)
class PromptFile:
    instruction: str
    request: str
    answer: str
    acknowledgement: str = "Understood."
    examples: dict[str, tuple[Pair, ...]] = field(default_factory=dict)
    format_version: int = FORMAT_VERSION

    def __post_init__(self) -> None:
        self.prompt((), continued=False)

    def prompt(self, examples: tuple[Pair, ...], *, continued: bool) -> Prompt:
        return Prompt(
            self.instruction, self.acknowledgement, self.request, self.answer, examples, continued
        )


BUILT_IN = PromptFile(
    Prompt.instruction,
    Prompt.request,
    Prompt.answer,
    Prompt.acknowledgement,
    {
        "standard": (
            Pair(
                "The council postponed the vote because too few members had turned up.",
                "As not enough members were present, the council put off the vote.",
            ),
            Pair(
                "How long will it take to repair my boots?",
                "How much time is needed to mend my boots?",
            ),
            Pair(
                "In 1911, a fire destroyed most of the old harbour.",
                "The greater part of the old port burned down in 1911.",
            ),
            Pair(
                "Can I bring my dog into the library?",
                "Is my dog allowed to come inside the library with me?",
            ),
        )
    },
)
FRENCH = PromptFile(
    "Je vais te donner des phrases. Reformule chacune en français, avec d'autres mots, en gardant "
    "exactement le même sens. N'ajoute rien et n'enlève rien. Une question reste une question : "
    "n'y réponds pas.",
    'Reformule : "{source}"',
    'Reformulation : "{paraphrase}"',
    'Entendu. Je répondrai en une ligne : Reformulation : "..."',
    {
        "standard": (
            Pair(
                "Le conseil a reporté le vote parce que trop peu de membres étaient venus.",
                "Comme trop peu de membres étaient présents, le conseil a repoussé le vote.",
            ),
            Pair(
                "Combien de temps faut-il pour réparer mes bottes ?",
                "Combien de temps prend la réparation de mes bottes ?",
            ),
            Pair(
                "En 1911, un incendie a détruit une grande partie du vieux port.",
                "Une grande partie du vieux port a été détruite par le feu en 1911.",
            ),
            Pair(
                "Puis-je entrer dans la bibliothèque avec mon chien ?",
                "Est-ce que mon chien peut m'accompagner dans la bibliothèque ?",
            ),
        )
    },
)


def read_prompt_file(name: str) -> PromptFile:
    text = read_settings_text(Path(name).expanduser())
    try:
        content = json.loads(text)
        json.dumps(content, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise InputError(f"{name}, line {error.lineno}: it is not JSON: {error.msg}") from error
    except UnicodeError as error:
        raise InputError(f"{name} holds half of a surrogate pair, which is no character") from error
    except ValueError as error:
        raise InputError(f"{name}: a number has too many digits") from error
    except RecursionError as error:
        raise InputError(f"{name} is nested too deeply to be a prompt") from error
    known = [each.name for each in fields(PromptFile)]
    if not isinstance(content, dict):
        raise InputError(f"{name}: a prompt is a JSON object with {', '.join(known[:-1])}")
    if (version := content.get("format_version", FORMAT_VERSION)) != FORMAT_VERSION:
        raise InputError(
            f"{name} has format version {version}, and this polyseme reads {FORMAT_VERSION}"
        )
    if unknown := content.keys() - set(known):
        raise InputError(f"{name}: a prompt has no {min(unknown)!r}, only {', '.join(known)}")
    if missing := set(known[:3]) - content.keys():
        raise InputError(f"{name}: the prompt lacks its {min(missing)!r}")
    return parse_settings(PromptFile, content, f"{name}: prompt")
