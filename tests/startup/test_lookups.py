"""Kept lookups spare the dictionaries, and change nothing that is read."""

import pytest

from polyseme import fingerprint
from polyseme.readers import languages, lemmas, read_corpus
from polyseme.readers.lookups import keeping_lookups

ENGLISH = "text,word\nTwo geese were hissing at us.,goose\nShe left the house early.,leave\n"
GERMAN = "text,word\nDie Gänse fliegen über das Haus.,Gans\nWir haben die Häuser gesehen.,Haus\n"


@pytest.fixture
def asked(monkeypatch):
    """What reaches the language identifier and the lemmatiser."""
    import simplemma

    found, lemmatize, likelihoods = [], simplemma.lemmatize, languages.likelihoods
    monkeypatch.setattr(
        simplemma, "lemmatize", lambda word, *a, **k: found.append(word) or lemmatize(word, *a, **k)
    )
    monkeypatch.setattr(languages, "likelihoods", lambda t: found.append("?") or likelihoods(t))
    return found


@pytest.fixture
def read(tmp_path, asked):
    def as_a_new_process(text, store=tmp_path / "store"):
        (tmp_path / "items.csv").write_text(text)
        lemmas._lemmas.__wrapped__.cache_clear()
        asked.clear()
        with keeping_lookups(store):
            return read_corpus(tmp_path / "items.csv")

    return as_a_new_process


def test_a_second_reading_asks_nothing(read, asked):
    first = read(ENGLISH)
    assert {"?", "geese"} <= set(asked)
    assert [example.surface for example in first.examples] == ["geese", "left"]
    assert (read(ENGLISH), asked) == (first, [])


def test_a_changed_file_asks_only_what_is_new(read, asked):
    read(ENGLISH)
    changed = ENGLISH.replace("geese", "mice").replace("goose", "mouse")
    found = read(changed)
    assert set(asked) == {"?", "mice"}
    assert found == read(changed, None)


def test_a_file_that_changes_its_language_is_read_in_the_new_one(read):
    read(ENGLISH)
    found = read(GERMAN)
    assert [example.surface for example in found.examples] == ["Gänse", "Häuser"]
    assert found == read(GERMAN) == read(GERMAN, None)


def test_other_dictionaries_or_a_damaged_note_are_asked_again(read, asked, tmp_path, monkeypatch):
    first = read(ENGLISH)
    (note,) = (tmp_path / "store" / "lookups").iterdir()
    note.write_text(note.read_text().replace('["goose"]', '["gander"]'))
    assert (read(ENGLISH), "geese" in asked) == (first, True)
    monkeypatch.setattr(fingerprint, "_version", lambda _: "another")
    assert (read(ENGLISH), "geese" in asked) == (first, True)
