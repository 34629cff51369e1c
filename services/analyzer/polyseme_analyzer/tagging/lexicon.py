"""All of WordNet that tagging needs, so that a saved tagger needs no copy of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from polyseme.readers.wordnet import WordNet, entry_of


@dataclass(frozen=True)
class Lexicon:
    """The senses of one lemma and part of speech stand together, and the ambiguous come first."""

    keys: list[str]
    #: For each key: its place in WordNet's order from 1, its tag count, and its synset's number.
    ranks: list[int]
    tags: list[int]
    synset_of: list[int]
    synsets: list[str]
    supersenses: list[str]
    definitions: list[str]

    @staticmethod
    def of_wordnet(wordnet: WordNet, ambiguous: Sequence[str]) -> "Lexicon":
        keys = [*ambiguous, *sorted(wordnet.by_key.keys() - set(ambiguous))]
        synsets = list(wordnet.by_name.values())
        numbers = {synset.name: number for number, synset in enumerate(synsets)}
        return Lexicon(
            keys,
            [wordnet.usage[key].rank for key in keys],
            [wordnet.usage[key].tags for key in keys],
            [numbers[wordnet.by_key[key].name] for key in keys],
            [synset.name for synset in synsets],
            [synset.supersense for synset in synsets],
            [synset.definition for synset in synsets],
        )

    @cached_property
    def entries(self) -> dict[str, range]:
        """The numbers of the senses of ``bank.n``, and of every other."""
        entries, start = {}, 0
        for entry, own in groupby(map(entry_of, self.keys)):
            entries[entry] = range(start, start := start + len(list(own)))
        return entries

    def first_sense(self, entry: str) -> int:
        return min(self.entries[entry], key=self.ranks.__getitem__)

    def frequency(self, entry: str) -> int:
        return sum(self.tags[sense] for sense in self.entries[entry])

    def is_sound(self) -> bool:
        return (
            len(self.keys) == len(self.ranks) == len(self.tags) == len(self.synset_of) > 0
            and len(self.synsets) == len(self.supersenses) == len(self.definitions)
            and 0 <= min(self.synset_of) <= max(self.synset_of) < len(self.synsets)
        )
