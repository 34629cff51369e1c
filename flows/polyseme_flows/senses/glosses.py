"""WordNet as a corpus: a text for each synset that a tagger may have to tell from another."""

from collections import Counter, defaultdict
from hashlib import sha256

from polyseme.corpus import Corpus, Example, Span
from polyseme.errors import InputError
from polyseme.readers.wordnet import Synset, WordNet, entry_of

_MOST_LEMMAS = 4


def gloss_corpus(wordnet: WordNet) -> Corpus:
    """A synset whose lemmas have no other sense is never weighed, which spares half of them.

    The labels are those that ``polyseme_analyzer.tagging.inventory`` reads.
    """
    senses = Counter(map(entry_of, wordnet.by_key))
    keys: dict[str, list[str]] = defaultdict(list)
    # By hash, since names, keys and offsets all follow the order of the senses to some degree.
    for key in sorted(wordnet.by_key, key=lambda key: sha256(key.encode()).digest()):
        if senses[entry_of(key)] > 1:
            keys[wordnet.by_key[key].name].append(key)
    if not keys:
        raise InputError("no lemma of this WordNet has two senses, so a tagger has no choice")
    examples = []
    for row, (name, own) in enumerate(keys.items()):
        synset = wordnet.by_name[name]
        labels = {
            "synset": name,
            "supersense": synset.supersense,
            "hypernyms": " ".join(synset.hypernyms),
            "neighbours": " ".join(synset.neighbours),
            "keys": " ".join(own),
            "ranks": " ".join(str(wordnet.usage[key].rank) for key in own),
            "tags": " ".join(str(wordnet.usage[key].tags) for key in own),
        }
        text = _text(synset)
        examples.append(Example(text, (Span(0, len(text)),), labels, row))
    return Corpus(examples, "WordNet's glosses")


def _text(synset: Synset) -> str:
    """Without the example sentences, on which a tagger can then be tested."""
    lemmas = ", ".join(synset.lemmas[:_MOST_LEMMAS]).replace("_", " ")
    return f"{lemmas}: {synset.definition}"
