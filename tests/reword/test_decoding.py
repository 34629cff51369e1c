"""The search cannot finish without the target's words, and puts them where they fit."""

import math
import re
from dataclasses import replace

import pytest
import torch

from polyseme.corpus import Span
from polyseme.errors import InputError, ModelError
from polyseme.models.catalog import Catalog
from polyseme.requests.generator import Decoding, MarkedSentence, RewordRequest
from polyseme_generator.decoding.constrained import ConstrainedSearch
from polyseme_generator.decoding.search import Search
from polyseme_generator.engine import GeneratorEngine
from polyseme_generator.models import open_model
from polyseme_generator.rewording.copying import discourage_copying
from polyseme_generator.rewording.target import Target
from tests.reword.scripted import marked
from tests.support.writers import NLI

SENTENCES = [
    "The cart hit [[art]] at noon today.",
    "He [[spilled]] all of the [[beans]] again.",
    "[[Bees]] hum all day in the lime trees.",
    "They met [[face]] to [[face]] at long last.",
    "Zoë paid for the [[café]] with coins.",
    "昨日の朝、白い[[猫]]が走った。",
]


@pytest.fixture(scope="module")
def gpt2():
    """Its tokenizer, without its weights."""
    return open_model(Catalog().find("distilbert/distilgpt2"))


@pytest.mark.slow
@pytest.mark.parametrize("family", ["llama", "t5", "bart"])
def test_a_random_model_writes_every_target_whole_once_and_in_order(hasty, store, family):
    sentences = tuple(map(marked, SENTENCES))
    request = RewordRequest(hasty(family), sentences, max_new_tokens=40)
    tables = GeneratorEngine(store, "cpu").reword(request).tables
    assert tables["candidates"]["sentence"].nunique() >= len(sentences) / 2
    assert tables["skipped"].empty
    for row in tables["candidates"].itertuples():
        text, spans = sentences[row.sentence]
        phrases = [text[start:end].lower() for start, end in spans]
        edge = "" if phrases == ["猫"] else r"[^\W_]"
        pattern = "|".join(f"(?<!{edge}){p}(?!{edge})" if edge else p for p in phrases)
        found = list(re.finditer(pattern, row.text, re.IGNORECASE))
        assert [match[0].lower() for match in found] == phrases
        given = tables["spans"][tables["spans"]["candidate"] == row.Index]
        assert list(zip(given["start"], given["end"], strict=True)) == [m.span() for m in found]


@pytest.mark.slow
def test_a_rewording_begins_with_its_opening_and_french_has_its_own_prompt(hasty, store):
    engine, sentences = GeneratorEngine(store, "cpu"), tuple(map(marked, SENTENCES[:3]))
    given = RewordRequest(hasty("llama"), sentences, max_new_tokens=40, openings=("At noon",) * 3)
    english, french = (
        engine.reword(replace(given, language=code)).tables["candidates"] for code in ("en", "fr")
    )
    assert set(english["text"].str[:7]) == set(french["text"].str[:7]) == {"At noon"}
    assert list(english["score"]) != list(french["score"])


def decode(model, source, likely, constrained=True, penalty=0):
    """With a model that knows only the sentences in `likely`, each with its probability."""
    target, (stop,) = Target(marked(source), model), model.vocabulary.stops
    known = {(*model.encode(f" {text}"), stop): share for text, share in likely.items()}
    copying = discourage_copying(marked(source).text, model, penalty, target.tokens)
    given = (Decoding(4, max_new_tokens=20), model.vocabulary, (stop,), copying)
    search = ConstrainedSearch(*given, target) if constrained else Search(*given)

    def logits(path):
        shares = torch.full((len(model.tokenizer),), 1e-12)
        for tokens, share in known.items():
            if tokens[: len(path)] == path:
                shares[tokens[len(path)]] += share
        return shares.log()

    while search.paths:
        search.advance({path: logits(path) for path in search.paths})
    return [model.text(each.tokens).strip() for each in search.hypotheses()]


def test_the_target_goes_where_it_fits_and_is_not_tacked_on(gpt2):
    source, fitting = (
        "The archive is a [[gold mine]] for us.",
        "We find a gold mine in the archive.",
    )
    synonyms = ("treasure", "fortune", "wealth", "windfall", "lot", "bounty")
    likely = {f"We find a {word} in the archive.": 0.1 for word in synonyms}
    likely |= {"We find a treasure in the archive. gold mine": 0.05, fitting: 1e-4}
    assert fitting not in decode(gpt2, source, likely, constrained=False)
    found = decode(gpt2, source, likely)
    assert found[0] == fitting
    assert not any(text.endswith(". gold mine") for text in found)


@pytest.mark.parametrize(
    ("source", "wrong", "right"),
    [
        ("I like [[art]].", "I like artists.", "I am fond of art."),
        ("I like [[art]].", "I like art, all art.", "I am fond of art."),
        ("I like [[art]].", "I like Art.", "Art pleases me."),
        ("[[Art]] pleases me.", "I like ART.", "I like art."),
        ("It is [[low key]].", "A low-key do, so low key.", "A low key do."),
        ("I met [[Bush]].", "I saw a bush.", "Bush met me."),
        ("I [[gave]] it [[up]].", "Up I gave it.", "I gave that up."),
        ("I like [[art]].", "Sure:\nI love art.", "I love art."),
    ],
)
def test_what_does_not_count_as_the_target(gpt2, source, wrong, right):
    found = decode(gpt2, source, {wrong: 0.9, right: 0.1})
    assert found[0] == right
    assert wrong not in found


def test_the_copy_penalty_spares_names_numbers_and_the_target(gpt2):
    source, other = "Then Ada sold 12 old [[bells]].", "Ada got rid of 12 aged bells."
    likely = {marked(source).text: 0.9, other: 0.1}
    assert decode(gpt2, source, likely)[0] == marked(source).text
    assert decode(gpt2, source, likely, penalty=2)[0] == other

    tokens, penalised = gpt2.encode(f" {marked(source).text}"), []
    constrain = discourage_copying(
        marked(source).text, gpt2, 2, Target(marked(source), gpt2).tokens
    )
    for at, token in enumerate(tokens):
        constrain(tokens[:at], scores := torch.zeros(len(gpt2.tokenizer)))
        penalised += [gpt2.text((token,))] if scores[token] else []
    assert penalised == [" Then", " sold", " old"]


def test_sentencepiece_is_led_to_the_target_or_says_that_it_cannot_write_it():
    t5 = open_model(Catalog().find("google-t5/t5-small"))
    target, path = Target(marked("A [[red herring]] [[misleads]]."), t5), t5.encode("It is")[:-1]
    for _ in range(target.debt(path).tokens):
        path += target.debt(path).steps[:1]
    assert t5.text(path) == "It is red herring misleads"
    assert "cannot write its target" in Target(marked("A [[猫]] ran."), t5).fault


def test_sentences_that_are_not_tried(writer, store):
    reasons = {
        "A [[seal]] broke the seal.": "occur elsewhere",
        "She is [[un]]happy.": "part of a word",
        "la " * 40 + "[[heron]]": "too long: 125 tokens, and the limit is 100",
    }
    request = RewordRequest(writer("llama"), tuple(map(marked, reasons)))
    tables = GeneratorEngine(store, "cpu").reword(request).tables
    assert tables["candidates"].empty
    for found, expected in zip(tables["skipped"]["reason"], reasons.values(), strict=True):
        assert expected in found


def test_bad_requests(writer, store):
    for changes in ({"num_beams": 2}, {"copy_penalty": math.nan}, {"max_new_tokens": 0}):
        with pytest.raises(InputError):
            RewordRequest("m", (), **changes)
    with pytest.raises(InputError, match="outside a text"):
        RewordRequest("m", (MarkedSentence("Bees", (Span(2, 9),)),))
    with pytest.raises(ModelError, match="cannot generate"):
        GeneratorEngine(store, "cpu").reword(RewordRequest(writer("bert", labels=NLI), ()))
