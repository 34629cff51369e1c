"""Each rule finds a changed fact, and passes another way of saying the same."""

import pytest

from polyseme_flows.steps.facts import changed_facts
from polyseme_flows.steps.judge_cases import CASES

# A kind, a source, a change of that kind, and a paraphrase that comes near to one.
ENGLISH = [
    ("number", "It cost 1,500 pounds.", "It cost 1,050 pounds.", "It cost 1500 pounds."),
    ("number", "We saw twenty-one ships.", "We saw 20 ships.", "We saw 21 ships."),
    ("number", "It has 2.5 million users.", "It has 25 million users.", "It has 2,500,000 users."),
    ("number", "It is the 3rd try.", "It is the fourth try.", "It is the third try."),
    ("number", "Two dogs barked.", "Some dogs barked.", "A pair of dogs barked."),
    ("name", "She flew to Oslo.", "She flew to Bergen.", "Oslo is where she flew."),
    ("name", "Okafor won the race.", "Somebody won the race.", "The race was won by Okafor."),
    ("name", "He toured the United States.", "He toured the UK.", "He toured the U.S."),
    ("name", "A firm from China won.", "A firm from Chile won.", "A Chinese firm won."),
    ("negation", "Why wasn't it sent?", "Why was it sent?", "Why was it never sent?"),
    ("name", "I'd ask Bo.", "I'd ask Cy.", "I would ask Bo."),
    ("negation", "She is not happy.", "She is very happy.", "She is unhappy."),
    ("negation", "He cannot swim.", "He can swim.", "He is unable to swim."),
    ("tense", "The shop was open.", "The shop is open.", "The shop had opened."),
    ("tense", "The baker sold bread.", "The baker sells bread.", "The baker has sold bread."),
    ("tense", "It was old and is shut.", "It was old and was shut.", "It is shut and was old."),
    ("tense", "They'll close it.", "They closed it.", "They are going to close it."),
    ("modality", "It may rain in May.", "It rains in May.", "In May it could rain."),
    ("modality", "You must sign here.", "You can sign here.", "You have to sign here."),
    ("roles", "A fox chased a hen.", "A hen chased a fox.", "A hen was chased by a fox."),
    (
        "roles",
        "It went from Paris to Rome.",
        "It went from Rome to Paris.",
        "It went to Rome from Paris.",
    ),
    ("roles", "Ann met Bo and Cy.", "Bo met Ann and Cy.", "Ann met Cy and Bo."),
    ("roles", "Where is my card?", "Where is your card?", "Where is the card?"),
    (
        "omission",
        "The wall fell as crews cleared debris nearby.",
        "The wall fell.",
        "The wall collapsed as workers removed rubble close by.",
    ),
    (
        "addition",
        "The file is locked.",
        "The file is locked, keeping unwanted visitors away.",
        "The document is sealed shut.",
    ),
]
FRENCH = [
    ("number", "Il a quatre-vingt-dix ans.", "Il a 80 ans.", "Il a 90 ans."),
    ("number", "Cela coûte 1 500 euros.", "Cela coûte 500 euros.", "Cela vaut 1500 euros."),
    ("name", "Elle vient d'Orléans.", "Elle vient de Nantes.", "Elle est originaire d’Orléans."),
    ("negation", "Il n'est pas content.", "Il est très content.", "Il est mécontent."),
    ("tense", "Le train partira tôt.", "Le train partait tôt.", "Le train va partir tôt."),
    ("tense", "Le chat mangeait ici.", "Le chat mange ici.", "Le chat a mangé ici."),
    (
        "roles",
        "Le chien a mordu le voisin.",
        "Le voisin a mordu le chien.",
        "Le voisin a été mordu par le chien.",
    ),
    ("roles", "Où est ma carte ?", "Où est votre carte ?", "Où se trouve ma carte ?"),
]


@pytest.mark.parametrize(
    ("language", "kind", "source", "changed", "same"),
    [*(("en", *case) for case in ENGLISH), *(("fr", *case) for case in FRENCH)],
)
def test_a_change_and_a_near_miss(language, kind, source, changed, same):
    assert kind in [change.kind for change in changed_facts(source, changed, language)]
    assert changed_facts(source, same, language) == []


@pytest.mark.parametrize("language", CASES)
def test_the_checks_paraphrases_pass(language):
    found = [changed_facts(source, same, language) for source, same, _ in CASES[language]]
    assert not any(found), found


def test_a_change_names_its_words():
    assert changed_facts("Ann paid Bo 5 euros.", "Bo paid Ann 6 euros.", "en") == [
        ("number", "5 is lost"),
        ("roles", "Ann and Bo change places"),
    ]


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("text", ["", "?!", "'s", "n't l' d'", "٣ ² 3.10.2 猫", "9" * 5000, "İ.İ."])
def test_any_text_has_its_own_facts(language, text):
    assert changed_facts(text, text, language) == []
    changed_facts(text, "Le 2 is not here.", language)
