from random import Random

import pytest
from django.conf import settings
from django.utils import translation

from characters import oddities
from characters.models.character import ODDITY_LENGTH
from sessions.moves import recruits
from tests.support import fresh, make, scores


@pytest.mark.parametrize("language", dict(settings.LANGUAGES))
def test_the_texts_differ_and_fit_their_field(language):
    with translation.override(language):
        texts = [translation.gettext(text) for kind in oddities.KINDS for text in oddities.TEXTS[kind]]
    assert len(set(texts)) == len(texts) > 100
    assert [text for text in texts if len(text) > ODDITY_LENGTH] == []


@pytest.mark.parametrize("kind", oddities.KINDS)
def test_a_text_that_was_drawn_in_another_language_is_taken(kind):
    free, *others = oddities.TEXTS[kind]
    with translation.override("fr"):
        taken = [translation.gettext(text) for text in others]
    assert oddities.draw(kind, Random(0), taken) == free


def test_nobody_shares_an_oddity_with_the_squad_even_when_the_lists_run_out(game, campaign):
    game.do(recruits.roll_squad, Random(0), number=12)
    for seed in range(3):
        game.do(recruits.roll_reserve, Random(seed), number=12)
    for kind in oddities.KINDS:
        in_the_squad = set(campaign.characters.filter(status="squad").values_list(kind, flat=True))
        assert len(in_the_squad) == 12
        assert not campaign.characters.filter(status="reserve", **{f"{kind}__in": in_the_squad}).exists()


def test_the_builders_dice_draw_all_three_or_just_one(gm, game):
    url = game.url("play:new_character")
    first = gm.post(url, {"roll": "all"}).context["form"].initial
    assert all(first[kind] in oddities.TEXTS[kind] for kind in oddities.KINDS)
    second = gm.post(url, first | {"roll": "grudge"}).context["form"].initial
    assert {field for field in first if str(first[field]) != str(second[field])} - {"roll"} == {"grudge"}


def test_an_edit_clears_only_the_oddities_that_it_names(gm, game, campaign):
    zog = make(campaign, quirk="Hums.", grudge="Geese.")
    gm.post(game.url("play:edit_character", zog.pk), {"name": "Zog", "family": "goblin", "grudge": "", **scores()})
    assert fresh(zog).grudge == ""
    assert "Hums." in gm.get(zog.get_absolute_url()).text


def test_the_builder_marks_the_lines_of_personality_that_are_ours(gm, game):
    page = gm.get(game.url("play:new_character")).text
    assert "whose practical jokes explode.</span>" in page
    assert "what was not broken.*</span>" in page
