"""From a word as it is written to the entries of WordNet that it may be, such as ``leave.v``."""

from functools import lru_cache

from lemminflect import getAllLemmas, getAllLemmasOOV

from polyseme_analyzer.tagging.lexicon import Lexicon

_UNIVERSAL = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
#: WordNet's, Universal Dependencies' and Penn's. Penn's particle is its adverb.
_NAMES = {
    "n": "n noun propn nn nns nnp nnps",
    "v": "v verb vb vbd vbg vbn vbp vbz",
    "a": "a s j adj adjective jj jjr jjs",
    "r": "r adv adverb rb rbr rbs",
}
PARTS_OF_SPEECH = {name: letter for letter, names in _NAMES.items() for name in names.split()}
_LONGEST_WORD = 100


class Entries:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self.of = lru_cache(2**16)(self._of)

    def _of(self, written: str, lemma: str = "", parts: str = "nvar") -> tuple[str, ...]:
        """One at most for each of these parts of speech. A lemma that WordNet has is trusted."""
        return (
            self._among({part: [_joined(lemma)] for part in parts})
            or self._among({part: _bases(_joined(written), part) for part in parts})
            or self._among({part: _guesses(_joined(written), part) for part in parts})
        )

    def _among(self, lemmas: dict[str, list[str]]) -> tuple[str, ...]:
        """Of several lemmas, as `see` and `saw` for `saw`, the one that was tagged most often."""
        entries, found = self._lexicon.entries, []
        for part, own in lemmas.items():
            spellings = (each for lemma in own for each in (lemma, lemma.replace("-", "_")))
            if known := [entry for each in spellings if (entry := f"{each}.{part}") in entries]:
                found.append(max(known, key=self._lexicon.frequency))
        return tuple(found)


def _joined(words: str) -> str:
    return "_".join(words.lower().replace("’", "'").split())


def _bases(written: str, part: str) -> list[str]:
    """A phrasal verb inflects its first word, and other phrases their last."""
    before, after = "", ""
    if part == "v":
        word, gap, rest = written.partition("_")
        after = gap + rest
    else:
        rest, gap, word = written.rpartition("_")
        before = rest + gap
    return [written, *(before + base + after for base in _lemmas(word).get(_UNIVERSAL[part], ()))]


@lru_cache(2**16)
def _lemmas(word: str) -> dict[str, tuple[str, ...]]:
    return dict(getAllLemmas(word))


def _guesses(written: str, part: str) -> list[str]:
    """By rule, for a plural or a verb form that the dictionary of inflections lacks."""
    endings = {"n": ("s",), "v": ("s", "ed", "ing")}.get(part, ())
    if not (written.isalpha() and written.endswith(endings)) or len(written) > _LONGEST_WORD:
        return []
    return [base for own in getAllLemmasOOV(written, _UNIVERSAL[part]).values() for base in own]
