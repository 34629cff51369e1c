"""How a chat model is asked for a rewording. The examples are model-written."""

from collections.abc import Sequence
from dataclasses import dataclass

from polyseme.requests.generator import Pair, Prompt


@dataclass(frozen=True)
class Asking:
    """All that is said to the model, in one language."""

    instruction: str
    acknowledgement: str
    request: str
    conjunction: str
    #: It has no closing quote, so that the search knows where it ends: at a stop token.
    answer: str
    #: A sentence, its target and its rewording.
    examples: tuple[tuple[str, str, str], ...]

    def ask(self, sentence: str, phrases: Sequence[str]) -> str:
        kept = f" {self.conjunction} ".join(f'"{phrase}"' for phrase in phrases)
        return self.request.format(kept=kept, sentence=sentence)

    @property
    def prompt(self) -> Prompt:
        solved = tuple(Pair(self.ask(one, [kept]), other) for one, kept, other in self.examples)
        return Prompt(self.instruction, self.acknowledgement, "{source}", self.answer, solved)


ENGLISH = Asking(
    instruction="I will give you sentences. Rewrite each one in other words and in another order, "
    "so that it means exactly the same. Add nothing and leave nothing out. Keep the words that I "
    "name just as they are.",
    acknowledgement="Understood. I will reply with the rewritten sentence alone.",
    request="Rewrite in other words, but keep {kept}: {sentence}",
    conjunction="and",
    answer="Rewritten: {paraphrase}",
    examples=(
        (
            "The council postponed the vote because too few members had turned up.",
            "vote",
            "Because not enough members were present, the council put off the vote.",
        ),
        (
            "Ms Okafor said the missing letter was a red herring that cost the police two weeks.",
            "red herring",
            "According to Ms Okafor, the police lost two weeks on the missing letter, which was a "
            "red herring.",
        ),
        (
            "How long will it take to repair the garden gate after the storm?",
            "garden gate",
            "After the storm, how much time is needed to mend the garden gate?",
        ),
        (
            "In 1911, a fire destroyed most of the old harbour and many homes.",
            "harbour",
            "Many houses and the greater part of the old harbour were destroyed by a fire in 1911.",
        ),
    ),
)

FRENCH = Asking(
    instruction="Je vais te donner des phrases. Reformule chacune en français, avec d'autres mots "
    "et dans un autre ordre, en gardant exactement le même sens. N'ajoute rien et n'enlève rien. "
    "Garde tels quels les mots que j'indique.",
    acknowledgement="Entendu. Je répondrai par la seule phrase reformulée.",
    request="Reformule, mais garde {kept} : {sentence}",
    conjunction="et",
    answer="Reformulation : {paraphrase}",
    examples=(
        (
            "Le conseil a reporté le vote parce que trop peu de membres étaient venus.",
            "vote",
            "Comme trop peu de membres étaient présents, le conseil a repoussé le vote.",
        ),
        (
            "Mme Okafor affirme que la lettre est une fausse piste.",
            "fausse piste",
            "Selon Mme Okafor, la lettre constitue une fausse piste.",
        ),
        (
            "Combien de temps faut-il pour réparer le portail après la tempête ?",
            "portail",
            "Après la tempête, combien de temps prend la réparation du portail ?",
        ),
        (
            "En 1911, un incendie a détruit le vieux port et beaucoup de maisons.",
            "port",
            "De nombreuses maisons et le vieux port ont été détruits par un incendie en 1911.",
        ),
    ),
)
