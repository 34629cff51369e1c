"""The closed classes of words by which facts are compared, in English and in French."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

Words = frozenset[str]


def _set(words: str) -> Words:
    return frozenset(words.split())


def _values(*series: tuple[int, int, str]) -> dict[str, int]:
    """Each series is a first value, a step, and the words that count on from there."""
    return {
        word: first + step * at
        for first, step, words in series
        for at, word in enumerate(words.split())
    }


class Marks(NamedTuple):
    #: The words that show a fact, and others that can stand for them.
    sure: Words
    loose: Words


def _marks(sure: str, loose: str) -> Marks:
    return Marks(_set(sure), _set(loose))


@dataclass(frozen=True)
class Lexicon:
    #: What a contraction stands for.
    contractions: Mapping[str, str]
    articles: Words
    conjunctions: Words
    but: str
    #: Prepositions whose phrase can open a sentence.
    frontable: Words
    subordinators: Words
    relatives: Words
    other_function_words: Words
    copulas: Words
    #: What stands before the agent of a passive.
    by: str
    numbers: Mapping[str, int]
    #: These can stand for a number, but are as often none: "one knows", "at first".
    loose_numbers: Mapping[str, int]
    negations: Words
    #: These can stand for a negation: "failed to come" for "did not come".
    loose_negations: Words
    #: Before a word that the other sentence has, and before any word.
    negative_prefixes: tuple[str, ...]
    negative_starts: tuple[str, ...]
    future: Marks
    #: Of doubt, and of duty.
    modals: tuple[Marks, ...]
    #: The pronouns of each.
    persons: tuple[Words, ...]
    #: Another way to begin nearly any question.
    question_openings: tuple[str, ...]

    def is_function_word(self, word: str) -> bool:
        classes = (self.articles, self.conjunctions, self.frontable, self.other_function_words)
        return any(
            word in words for words in (*classes, self.subordinators, self.copulas, self.negations)
        )


ENGLISH = Lexicon(
    contractions={
        **{"can't": "can not", "cannot": "can not", "won't": "will not", "shan't": "shall not"},
        **{"n't": "not", "'ll": "will", "'re": "are", "'m": "am", "'ve": "have", "'d": "would"},
    },
    articles=_set("a an the"),
    conjunctions=_set("and or but nor &"),
    but="but",
    frontable=_set(
        "according after as at before despite during for from in on since through throughout under "
        "until with without"
    ),
    subordinators=_set("although because if once though unless when whenever where while"),
    relatives=_set("who whom whose which"),
    other_function_words=_set(
        "of to by into onto about over between among than that which who whom whose what how why "
        "this these those there it its i me my we us our you your he him his she her they them "
        "their do does did have has had having been being be will would shall should can could "
        "may might must 's also so such then"
    ),
    by="by",
    copulas=_set("am is are was were"),
    numbers=_values(
        (2, 1, "two three four five six seven eight nine ten eleven twelve thirteen fourteen"),
        (15, 1, "fifteen sixteen seventeen eighteen nineteen"),
        (20, 10, "twenty thirty forty fifty sixty seventy eighty ninety hundred"),
        (3, 1, "third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth"),
        (14, 1, "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"),
        *((10**3, 0, "thousand"), (10**6, 0, "million"), (10**9, 0, "billion")),
    ),
    loose_numbers=_values(
        *((0, 0, "zero"), (1, 0, "one first once single a an"), (10, 0, "decade")),
        *((2, 0, "second twice both pair couple double"), (12, 0, "dozen"), (100, 0, "century")),
    ),
    negations=_set("not no never nobody none nothing nowhere neither nor"),
    loose_negations=_set(
        "without hardly barely scarcely rarely seldom few little too only unless until yet still "
        "lack lacks lacked lacking fail fails failed failing failure refuse refuses refused deny "
        "denies denied decline declined avoid avoids avoided absent absence missing instead "
        "rather stop stops stopped prevent prevents prevented free than"
    ),
    negative_prefixes=("un", "in", "im", "ir", "il", "dis", "non"),
    negative_starts=("unab", "unaw", "unk", "unl", "unp", "uns", "unw", "imposs"),
    future=_marks("will shall", "going would expect expected plan plans set soon future should"),
    modals=(
        _marks(
            "may might perhaps maybe probably possibly seem seems seemed apparently allegedly",
            "can could likely possible appear appears appeared look looks looked allowed think "
            "reportedly supposedly",
        ),
        _marks(
            "must ought",
            "should need needs needed have has had required require requires necessary obliged",
        ),
    ),
    persons=tuple(
        map(_set, ("i me my mine", "we us our ours", "you your yours", "he him his", "she her"))
    ),
    question_openings=("Could you tell me", "Do you know"),
)

FRENCH = Lexicon(
    contractions={
        **{"l'": "le", "d'": "de", "n'": "ne", "j'": "je", "m'": "me", "t'": "te", "s'": "se"},
        **{"c'": "ce", "qu'": "que", "lorsqu'": "lorsque", "puisqu'": "puisque"},
        **{"jusqu'": "jusque", "au": "à le", "aux": "à les", "du": "de le"},
    },
    articles=_set("le la les un une des"),
    conjunctions=_set("et ou mais ni &"),
    but="mais",
    frontable=_set(
        "à après avant avec chez dans depuis dès durant en malgré pendant pour sans selon sous sur"
    ),
    subordinators=_set("comme lorsque parce puisque quand si"),
    relatives=_set("qui dont"),
    other_function_words=_set(
        "de par entre vers que qui quoi dont où ce cet cette ces cela ça y se je me moi mon ma mes "
        "tu te toi ton ta tes il elle on lui son sa ses nous notre nos vous votre vos ils elles "
        "eux leur leurs ai as a avons avez ont avait avaient été être avoir ne aussi plus "
        "comment pourquoi combien quel quelle quels quelles"
    ),
    by="par",
    copulas=_set("suis es est sommes êtes sont étais était étions étiez étaient fut furent"),
    numbers=_values(
        (2, 1, "deux trois quatre cinq six sept huit"),
        (10, 1, "dix onze douze treize quatorze quinze seize"),
        *((20, 10, "vingt trente quarante cinquante soixante"), (20, 0, "vingts")),
        (2, 1, "deuxième troisième quatrième cinquième sixième septième huitième neuvième dixième"),
        *((100, 0, "cent cents"), (10**3, 0, "mille"), (10**6, 0, "million millions")),
        (10**9, 0, "milliard milliards"),
    ),
    loose_numbers=_values(
        *((0, 0, "zéro"), (1, 0, "un une premier première"), (2, 0, "second seconde double")),
        *((9, 0, "neuf"), (10, 0, "décennie"), (12, 0, "douzaine"), (100, 0, "siècle")),
    ),
    negations=_set("ne aucun aucune jamais rien"),
    loose_negations=_set(
        "pas non sans personne nul peu trop seulement seul seule manque manquent refuse refusé "
        "refusent ignore absent absence rarement moins plus interdit"
    ),
    negative_prefixes=("in", "im", "ir", "il", "dés", "mé"),
    negative_starts=("imposs", "incap", "inconn"),
    future=_marks("", ""),
    modals=(
        _marks(
            "probablement apparemment semble semblent semblait",
            "peut peuvent pourrait doute paraît paraissent paraissait air probable possible",
        ),
    ),
    persons=tuple(map(_set, ("je me moi mon ma mes", "nous notre nos", "tu te vous votre vos"))),
    # After "Savez-vous", a small model keeps the inversion of a direct question.
    question_openings=(),
)

LEXICONS = {"en": ENGLISH, "fr": FRENCH}
