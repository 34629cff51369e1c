"""WordNet 3.0, read from the database files that Debian and NLTK ship."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from polyseme.errors import InputError
from polyseme.readers.text import read_text

_INSTALL = (
    "Install WordNet 3.0 with `apt install wordnet-base wordnet-sense-index` "
    "(it lands in /usr/share/wordnet), or run `python -m nltk.downloader wordnet` and unzip "
    "nltk_data/corpora/wordnet.zip; then name the folder with --wordnet"
)
_USUAL_FOLDERS = ("/usr/share/wordnet", "~/nltk_data")
_DATA_FILES = {"n": "data.noun", "v": "data.verb", "a": "data.adj", "r": "data.adv"}
# A satellite (type 5) lives in the adjectives' file.
_KEY_TYPES = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
# A definition may quote a word too, but an example comes after a semicolon, a colon or a comma.
_FIRST_EXAMPLE = re.compile(r'(?:[;:,]|e\.g\.)\s*"|\s"[^"]* [^"]*"\s*(?:;|$)')

# In the order of their numbers in lexnames(5WN). Debian ships that page, but not the file.
_NOUNS = (
    "Tops act animal artifact attribute body cognition communication event feeling food group "
    "location motive object person phenomenon plant possession process quantity relation shape "
    "state substance time"
)
_VERBS = (
    "body change cognition communication competition consumption contact creation emotion motion "
    "perception possession social stative weather"
)
SUPERSENSES = (
    "adj.all",
    "adj.pert",
    "adv.all",
    *(f"noun.{name}" for name in _NOUNS.split()),
    *(f"verb.{name}" for name in _VERBS.split()),
    "adj.ppl",
)

#: A part of speech and an offset into its data file.
_Address = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Synset:
    #: Such as ``bank.n.01``. Offsets would not do: Debian's differ from Princeton's.
    name: str
    supersense: str
    #: The direct ones, instance hypernyms included.
    hypernyms: tuple[str, ...]
    #: In lower case, with ``_`` between the words of a compound.
    lemmas: tuple[str, ...] = ()
    #: The definition, and then any examples.
    gloss: str = ""
    #: All that it points to, by any relation.
    neighbours: tuple[str, ...] = ()

    @property
    def definition(self) -> str:
        return _FIRST_EXAMPLE.split(self.gloss, maxsplit=1)[0].strip("; ")

    @property
    def examples(self) -> list[str]:
        return re.findall(r'"([^"]+)"', self.gloss[len(self.definition) :])


class Usage(NamedTuple):
    """How common a sense is. Both were counted on SemCor, and so have seen any split of it."""

    #: From 1, among the senses of its lemma and part of speech.
    rank: int
    tags: int


def entry_of(key: str) -> str:
    """A sense key's lemma and part of speech, as ``bank.n``. A satellite is an adjective."""
    lemma, _, rest = key.partition("%")
    return f"{lemma}.{_KEY_TYPES.get(rest[:1], '')}"


@dataclass(frozen=True)
class WordNet:
    by_key: dict[str, Synset]
    by_name: dict[str, Synset]
    #: How many senses each lemma has, over all parts of speech.
    senses: Counter[str]
    #: By sense key.
    usage: dict[str, Usage] = field(default_factory=dict)

    def ancestors(self, synset: Synset) -> list[str]:
        """Every hypernym on every path to a root, nearest first."""
        found = [synset.name]
        for name in found:
            # The test also ends the one cycle that WordNet 3.0 has, among its verbs.
            found.extend(above for above in self.by_name[name].hypernyms if above not in found)
        return found[1:]


def read_wordnet(path: str | os.PathLike[str] | None = None) -> WordNet:
    """Read a folder of database files, or an ``nltk_data``. By default, look where both go."""
    folder = _find(path)
    numbers: dict[tuple[str, _Address], int] = {}
    addresses: dict[str, _Address] = {}
    usage: dict[str, Usage] = {}
    names: dict[_Address, str] = {}
    synsets: dict[_Address, Synset] = {}
    place = ""
    try:
        for place, line in _records(folder / "index.sense"):  # noqa: B007
            key, offset, number, tags = line.split()
            lemma, _, rest = key.partition("%")
            addresses[key] = address = (_KEY_TYPES[rest[:1]], offset)
            numbers[lemma, address] = int(number)
            usage[key] = Usage(int(number), int(tags))
        records = {pos: list(_records(folder / file)) for pos, file in _DATA_FILES.items()}
        for pos, own in records.items():
            for place, line in own:  # noqa: B007
                offset, _, kind, _, word, _ = line.split(maxsplit=5)
                lemma, address = _lemma(word), (pos, offset)
                names[address] = f"{lemma}.{kind}.{numbers[lemma, address]:02}"
        for pos, own in records.items():
            for place, line in own:  # noqa: B007
                address = (pos, line.partition(" ")[0])
                synsets[address] = _synset(names[address], line, names)
        place = str(folder)
        by_key = {key: synsets[address] for key, address in addresses.items()}
    except InputError:
        raise
    except (LookupError, ValueError) as error:
        raise InputError(
            f"{place}: WordNet's files are damaged or do not belong together. {_INSTALL}"
        ) from error
    by_name = {synset.name: synset for synset in synsets.values()}
    return WordNet(by_key, by_name, Counter(lemma for lemma, _ in numbers), usage)


def _find(path: str | os.PathLike[str] | None) -> Path:
    roots = [Path(root).expanduser() for root in (_USUAL_FOLDERS if path is None else [path])]
    folders = [root / part for root in roots for part in ("", "dict", "wordnet", "corpora/wordnet")]
    folder = next((folder for folder in folders if (folder / "data.noun").is_file()), None)
    if folder is None:
        raise InputError(f"there is no WordNet in {' or '.join(map(str, roots))}. {_INSTALL}")
    for name in ("index.sense", *_DATA_FILES.values()):
        if not (folder / name).is_file():
            raise InputError(f"the WordNet in {folder} has no {name}. {_INSTALL}")
    return folder


def _records(path: Path) -> Iterator[tuple[str, str]]:
    """Each line after the licence, with its place."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.startswith(" "):
            if "Copyright" in line and "WordNet" in line and "WordNet 3.0 " not in line:
                raise InputError(
                    f"{path}, line {number}: SemCor's sense keys are those of WordNet 3.0, "
                    f"and this is {line[line.index('WordNet') :].partition(' Copyright')[0]}. "
                    f"{_INSTALL}"
                )
        elif line:
            yield f"{path}, line {number}", line


def _lemma(word: str) -> str:
    """Without an adjective's position, as in ``old(a)``."""
    return word.lower().partition("(")[0]


def _synset(name: str, line: str, names: dict[_Address, str]) -> Synset:
    """After the words, two fields each, come a count and the pointers, four fields each."""
    record, _, gloss = line.partition("|")
    fields = record.split()
    count_at = 4 + 2 * int(fields[3], 16)
    starts = range(count_at + 1, count_at + 1 + 4 * int(fields[count_at]), 4)
    pointers = [(fields[at], names[fields[at + 2], fields[at + 1]]) for at in starts]
    return Synset(
        name,
        SUPERSENSES[int(fields[1])],
        tuple(to for kind, to in pointers if kind in ("@", "@i")),
        tuple(dict.fromkeys(map(_lemma, fields[4:count_at:2]))),
        gloss.strip(),
        tuple(dict.fromkeys(to for _, to in pointers if to != name)),
    )
