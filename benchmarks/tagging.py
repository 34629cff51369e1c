"""A saved tagger on text that is not SemCor, and what tagging costs beyond extraction.

python benchmarks/tagging.py TAGGER [--coarsewsd FOLDER] [--ewt en_ewt-ud-test.conllu] [--cost FILE]
"""

import argparse
import random
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import pandas as pd

import polyseme
from polyseme.readers.wordnet import WordNet, entry_of, read_wordnet
from polyseme.readers.words import word_spans
from polyseme_analyzer.tagging.reliability import calibration_error
from polyseme_analyzer.tagging.saved import SavedTagger
from polyseme_flows.services import Endpoints, services_at
from polyseme_flows.steps import embed_corpus
from polyseme_flows.tag import STUDY
from polyseme_flows.tag.entries import Entries
from polyseme_flows.tag.method import prepare
from polyseme_flows.tag.settings import TagSettings

#: Model-labelled, from the definitions alone: each class's noun senses, by their place in
#: WordNet's order. ARM the processor and Square the company have none, and are left out.
COARSE = {
    "arm_arm": [1],
    "bank_bank": [2, 9],
    "bank_bank_(geography)": [1],
    "bow_bow_(ship)": [3],
    "bow_bow_and_arrow": [4],
    "bow_bow_(music)": [2, 9],
    "chair_chairman": [2, 3],
    "chair_chair": [1],
    "crane_crane_(machine)": [4],
    "crane_crane_(bird)": [5],
    "deck_deck_(ship)": [1],
    "deck_deck_(building)": [4],
    "digit_numerical_digit": [1],
    "digit_digit_(anatomy)": [3],
    "mole_mole_(animal)": [6],
    "mole_mole_(espionage)": [2],
    "mole_mole_(unit)": [1],
    "mole_mole_sauce": [3],
    "mole_mole_(architecture)": [5],
    "pound_pound_(mass)": [1, 3],
    "pound_pound_(currency)": [2, 4, 5, 6, 7, 8, 9, 12],
    "square_square": [1, 4],
    "square_town_square": [3],
    "square_square_number": [2],
    "trunk_trunk_(botany)": [1],
    "trunk_trunk_(automobile)": [4],
    "trunk_trunk_(anatomy)": [3],
    "yard_yard": [1],
    "yard_yard_(sailing)": [8],
}
COLUMNS = ["text", "start", "end", "lemma", "pos", "keys"]


def examples(wordnet: WordNet, tagger: SavedTagger, count: int = 2000) -> pd.DataFrame:
    """Random example sentences of WordNet that hold one form of an ambiguous lemma."""
    entries, rows = Entries(tagger.lexicon), []
    uses = [(key, text) for key in sorted(wordnet.by_key) for text in wordnet.by_key[key].examples]
    for key, text in random.Random(0).sample(uses, len(uses)):
        entry = entry_of(key)
        if len(tagger.lexicon.entries[entry]) > 1 and len(rows) < count:
            spans = [s for s in word_spans(text) if entry in entries.of(text[slice(*s)])]
            if len(spans) == 1:
                rows.append((text, *spans[0], entry[:-2], entry[-1], key))
    return pd.DataFrame(rows, columns=COLUMNS)


def coarse(folder: str, wordnet: WordNet) -> pd.DataFrame:
    """Its training files too, since the tagger has seen neither."""
    nouns = {(entry_of(key), own.rank): key for key, own in wordnet.usage.items()}
    rows = []
    for use in polyseme.read_corpus(folder).examples:
        word, sense = use.labels["word"], use.labels["sense"]
        keys = [nouns[f"{word}.n", rank] for rank in COARSE.get(sense, [])]
        rows.append((use.text, *use.extent, word, "n", " ".join(keys)))
    return pd.DataFrame(rows, columns=COLUMNS)


def web(treebank: str) -> pd.DataFrame:
    """Random ambiguous words of the English Web Treebank's test part, by their number in it.

    They are model-labelled from shuffled definitions, with no tagger's answer for them in view.
    """
    words, rows = {word.row: word for word in polyseme.read_corpus(treebank).examples}, []
    for line in Path(__file__).with_name("tagging_ewt.key").read_text().splitlines():
        row, key = line.split()
        word, entry = words[int(row)], entry_of(key)
        if word.labels["lemma"].lower() != entry[:-2]:
            raise SystemExit(f"{treebank} is another release than the one that was labelled")
        rows.append((word.text, *word.extent, entry[:-2], entry[-1], key))
    return pd.DataFrame(rows, columns=COLUMNS)


def score(name: str, uses: pd.DataFrame, tagger: str) -> None:
    uses = uses.assign(id=range(len(uses)))
    with tempfile.NamedTemporaryFile("w") as gold:
        gold.writelines(f"{n} {keys}\n" for n, keys in enumerate(uses["keys"]) if keys)
        gold.flush()
        bare = uses.drop(columns=["lemma", "pos"])
        for given, rows in (("with lemma and part of speech", uses), ("with neither", bare)):
            tables = polyseme.tag(rows, tagger=tagger, gold=gold.name).tables
            error = calibration_error(tables["confidence"])
            print(f"\n{name}, {given}; calibration error {error:.3f}")
            print(tables["scores"].round(3).to_string(index=False), flush=True)


def cost(corpus: str, tagger: str) -> None:
    """In CPU seconds, on empty stores. Tagging is timed first, and so pays for what is cached."""
    settings = TagSettings(corpus=corpus, tagger=tagger)
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        services = services_at(Endpoints(first))
        started = time.process_time()
        tagged = len(STUDY.run_on(settings, services).tables["tags"])
        tagging = time.process_time() - started
        _, embedding, targets, _ = prepare(settings, services)
        services = replace(services, embedder=services_at(Endpoints(second)).embedder)
        started = time.process_time()
        embed_corpus(services, targets.corpus, embedding)
        extraction = time.process_time() - started
    print(f"\n{tagged:,} targets: tagging {tagging:.1f} s, extraction {extraction:.1f} s")
    print(f"ratio {tagging / extraction:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tagger")
    parser.add_argument("--coarsewsd", help="the folder of CoarseWSD-20")
    parser.add_argument("--ewt", help="the test file of the English Web Treebank")
    parser.add_argument("--cost", help="only time the tagging of this corpus")
    given = parser.parse_args()
    if given.cost:
        cost(given.cost, given.tagger)
        return
    wordnet = read_wordnet()
    uses = examples(wordnet, SavedTagger.read(Path(given.tagger)))
    score("WordNet's examples", uses, given.tagger)
    if given.ewt:
        score("The web treebank", web(given.ewt), given.tagger)
    if given.coarsewsd:
        score("CoarseWSD", coarse(given.coarsewsd, wordnet), given.tagger)


if __name__ == "__main__":
    main()
