"""What is offered differs from its source and from the other offers, in structure too."""

import pytest
from scipy.stats import kendalltau

from polyseme_flows.paraphrase.variety import reordering
from polyseme_flows.steps.openings import openings
from tests.paraphrase.scripted import Scripted

SOURCE = "The storm broke the old fence in the night."
SWAPS = [f"The gale {verb} the aged fence in the night." for verb in ("smashed", "wrecked", "hit")]
FRONTED = "In the night, the storm broke the old fence."
PASSIVE = "The old fence was broken in the night by the storm."


def test_reordering_is_twice_the_share_of_pairs_that_turn():
    first, second = "a b c d e f g", "b a c d x g e"
    tau = kendalltau(*([text.index(word) for word in "abcdeg"] for text in (first, second)))
    assert reordering(first, second, "en") == pytest.approx(1 - tau.statistic)
    assert reordering(SOURCE, SWAPS[0], "en") == 0
    assert reordering("Yes.", "Indeed.", "en") == 0


@pytest.mark.parametrize(
    ("sentence", "language", "expected"),
    [
        (SOURCE, "en", ["In the night", "The old"]),
        ("In 1911, a fire spread because it was dry.", "en", ["A fire", "Because it was"]),
        ("Is it free if I pay now?", "en", ["Could you tell me", "If I pay", "Do you know"]),
        ("Le vent a brisé l'arbre pendant la nuit.", "fr", ["Pendant la nuit", "L'arbre"]),
        ("It rained on Monday, and the roof leaked in May.", "en", ["On Monday"]),
        ('"I met one who lives in Rome," she said.', "en", ["She said"]),
        ("Bees hum.", "en", []),
        ("Der Wind brach den Zaun in der Nacht.", "de", []),
    ],
)
def test_openings(sentence, language, expected):
    assert openings(sentence, language, 3) == expected


def offered(**settings):
    generator = Scripted(lambda *_: SWAPS, opened={"In the night": FRONTED, "The old": PASSIVE})
    return generator.run([SOURCE], **settings)


def test_other_structures_are_asked_for_and_offered_before_a_second_swap_of_words():
    result = offered()
    assert set(result.tables["paraphrases"]["paraphrase"]) == {SWAPS[0], FRONTED, PASSIVE}
    candidates = result.tables["candidates"]
    assert list(candidates["opening"]) == ["", "", "", "In the night", "The old"]
    assert list(candidates["rank"]) == [1, 2, 3, 4, 5]
    assert "5 different ones passed every filter. The 3 most varied" in result.finding


def test_all_can_be_offered_and_no_opening_asked_for():
    assert set(offered(offer=0, openings=0).tables["paraphrases"]["paraphrase"]) == set(SWAPS)


def test_what_differs_by_a_word_from_an_offer_is_not_offered():
    tail = " while the tired farmer and his whole family slept soundly upstairs."
    texts = [swap[:-1] + tail for swap in SWAPS]
    result = Scripted(lambda *_: texts).run([SOURCE[:-1] + tail])
    assert list(result.tables["candidates"]["status"]) == ["kept"] * 3
    assert len(result.tables["paraphrases"]) == 1


def test_configurations_are_compared_without_openings():
    assert set(offered(decodings=("none", "heavy")).tables["candidates"]["opening"]) == {""}
