from pathlib import Path

import pytest

from polyseme.errors import InputError
from polyseme.readers.wordnet import SUPERSENSES, read_wordnet
from tests.senses.lexicon import write_wordnet
from tests.support.needs import need


def test_debians_wordnet_has_the_published_counts_and_names():
    need(Path("/usr/share/wordnet/index.sense").is_file(), "wordnet-base and wordnet-sense-index")
    wordnet = read_wordnet()
    assert (len(wordnet.by_name), len(wordnet.by_key), len(SUPERSENSES)) == (117_659, 206_941, 45)
    dog = wordnet.by_key["dog%1:05:00::"]
    assert (dog.name, dog.supersense) == ("dog.n.01", "noun.animal")
    assert set(dog.hypernyms) == {"canine.n.02", "domestic_animal.n.01"}
    assert len(wordnet.ancestors(dog)) == 14
    assert wordnet.senses["bank"] == 18
    assert wordnet.by_name["einstein.n.01"].hypernyms == ("physicist.n.01",)
    assert wordnet.by_name["rain.v.01"].supersense == "verb.weather"
    assert wordnet.by_name["year.n.01"].supersense == "noun.time"
    assert dog.lemmas == ("dog", "domestic_dog", "canis_familiaris")
    assert dog.definition.endswith("occurs in many breeds")
    assert dog.examples == ["the dog barked all night"]
    assert {"puppy.n.01", "canine.n.02", "pack.n.06"} < set(dog.neighbours)
    assert (wordnet.usage["dog%1:05:00::"], wordnet.usage["dog%1:18:01::"]) == ((1, 42), (2, 0))


def test_ancestors_follow_every_path_once_and_no_other_pointer(tmp_path):
    wordnet = read_wordnet(write_wordnet(tmp_path))
    ancestors = wordnet.ancestors(wordnet.by_key["toy_dog%1:05:00::"])
    assert ancestors == ["thing.n.01", "animal.n.01", "entity.n.01"]
    assert wordnet.by_key["club%1:06:00::"].name == "bat.n.02"
    assert wordnet.by_key["old%5:00:00:past:00"].name == "old.s.01"


def test_an_nltk_folder_saved_on_windows_reads_the_same(tmp_path):
    expected = read_wordnet(write_wordnet(tmp_path / "debian"))
    for file in write_wordnet(tmp_path / "nltk_data/corpora/wordnet").iterdir():
        file.write_bytes(file.read_text().rstrip("\n").replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_wordnet(tmp_path / "nltk_data") == expected


@pytest.mark.parametrize(
    ("name", "edit", "message"),
    [
        ("data.noun", None, "no WordNet in .*apt install wordnet-base"),
        ("index.sense", None, "has no index.sense.*wordnet-sense-index"),
        ("data.noun", lambda text: text.replace("3.0", "3.1"), "this is WordNet 3.1"),
        ("data.noun", lambda text: text[:-30], "data.noun, line 9: .*damaged"),
        ("index.sense", lambda text: "nonsense\n" + text, "index.sense, line 1: .*damaged"),
    ],
)
def test_a_wordnet_that_cannot_be_used_says_why(tmp_path, name, edit, message):
    file = write_wordnet(tmp_path) / name
    if edit:
        file.write_text(edit(file.read_text()))
    else:
        file.unlink()
    with pytest.raises(InputError, match=message):
        read_wordnet(tmp_path)
