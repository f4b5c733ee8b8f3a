import pytest

from characters.models import Character, Item
from tests.support import fresh, make, scores

OGRE = {"name": "Ogre", "carry_capacity": 4, "number": 1, **scores()}
WORDS = {"effect": "", "power_text": "It glows in the dark."}
REFUSAL = "choose “Words alone”"


@pytest.mark.parametrize("move", ["add-typed-item", "list-item"])
def test_an_items_words_without_a_power_are_refused_with_the_way_out(gm, campaign, squad, move):
    response = gm.post(f"/c/{campaign.slug}/moves/{move}/", {"name": "Stone", "carrier": squad[0].pk, **WORDS})
    assert REFUSAL in response.text
    assert not Item.objects.exists()


def test_an_npcs_words_without_a_power_stay_in_the_refused_form(gm, game):
    page = gm.post(game.url("play:new_npc"), OGRE | WORDS).text
    assert REFUSAL in page
    assert 'value="It glows in the dark."' in page


def test_words_alone_are_kept(gm, game):
    gm.post(game.url("play:new_npc"), OGRE | WORDS | {"effect": "words"})
    assert Character.objects.get().power.text == "It glows in the dark."


def test_clearing_an_npcs_power_and_its_words_clears_both(gm, campaign):
    ogre = make(campaign, "Ogre", is_npc=True, status="reserve", effect="words", power_text="It glows.")
    gm.post(f"/c/{campaign.slug}/characters/{ogre.pk}/edit/", OGRE | {"effect": "", "power_text": ""})
    assert fresh(ogre).effect == ""
    assert fresh(ogre).power_text == ""
