"""The squad is four alike: Strength 3, Physique 2, so 12 and 8 dice, from a Pot of 16."""

import re

import pytest
from django.urls import reverse

from sessions.moves import health, missions
from sessions.rules import odds
from sessions.rules.rehearsal import rehearse
from sessions.templatetags.play import percent
from story.pot_plot import plot
from story.rehearsal import rehearse as rehearse_scenes
from story.rehearsal import typical_squad
from tests.story.test_outline import filed
from tests.support import BRUTE, make, set_house

GEESE = {
    "npcs": [{"name": "Goose", "scores": {"physique": 3}}],
    "encounters": [{"name": "Geese", "cast": [{"npc": "Goose", "number": 2}]}],
}


@pytest.fixture
def draft(campaign):
    def write(*texts, **more):
        filed(campaign, {"title": "The pie", "scenes": [{"text": text} for text in texts], **more})
        return campaign.missions.get(status="draft")

    return write


@pytest.fixture
def page(gm, campaign):
    return lambda mission, **query: gm.get(reverse("play:rehearsal", args=[campaign.slug, mission.pk]), query).text


def chances(html):
    return [one.replace("&gt;", ">").replace("&lt;", "<") for one in re.findall(r'class="chance">([^<]*)', html)]


def due(pot, *attempts, **rules):
    return [percent(one.success) for one in rehearse(pot, attempts, **rules)]


def test_the_scenario_leads_to_its_rehearsal(gm, campaign, draft):
    arguments = [campaign.slug, draft("[[Strength 40]]").pk]
    assert reverse("play:rehearsal", args=arguments) in gm.get(reverse("play:scenario", args=arguments)).text


def test_each_roll_has_its_chance_given_those_before_it(page, draft, squad):
    html = page(draft("[[Strength 40]] [[Physique, Hard]]", "[[Strength 40]]"))
    assert chances(html) == due(16, (12, 40), (8, 24), (12, 40))
    assert f"{due(16, (12, 40))[0]} with a full Pot" in html


def test_the_house_rule_on_ties_is_applied_and_said(page, draft, squad, campaign):
    set_house(campaign, ties_succeed=True)
    html = page(draft("[[Strength 40]]"))
    assert chances(html) == due(16, (12, 39))
    assert "A tie succeeds." in html


def test_a_roll_can_be_left_out_and_stays_so_when_a_scene_is_put_before_it(page, draft, squad):
    mission = draft("[[Strength 40]] [[Physique 24]]", "[[Strength 30]]")
    first = mission.scenes.first()
    mission.scenes.filter(pk=first.pk).update(position=99)
    assert chances(page(mission, skip=f"{first.pk}-1")) == due(16, (12, 30), (8, 24))


def test_only_the_best_take_part_and_the_threshold_stays(page, draft, squad, campaign):
    make(campaign, "Brute", BRUTE)
    assert chances(page(draft("[[Strength, Hard]]"), part=2)) == due(20, (5 + 3, 30))


def test_with_no_squad_four_typical_characters_rehearse(page, draft):
    html = page(draft("[[Physique, Very hard]]"))
    assert chances(html) == due(16, (10, 32))
    assert "A typical PC has" in html
    assert "Your squad" not in html


def test_a_typical_squad_can_stand_in_for_the_real_one(page, draft, squad):
    assert chances(page(draft("[[Physique, Very hard]]"), squad=6)) == due(24, (14, 48))


@pytest.mark.parametrize("junk", ["0", "7", "-1", "²", "9" * 5000], ids=len)
def test_a_choice_that_makes_no_sense_is_ignored(page, draft, squad, junk):
    assert chances(page(draft("[[Strength 40]]"), squad=junk, part=junk, skip=junk)) == due(16, (12, 40))


def test_a_running_mission_keeps_its_thresholds_and_all_its_dice_without_the_dead_and_the_fallen(
    page, draft, squad, game
):
    mission = draft("[[Strength, Hard]] [[Strength, Hard]]")
    game.do(missions.start, draft=mission)
    game.roll(faces="1" * 12)
    game.kill(squad[0])
    game.do(health.adjust, character=squad[1], track="physical", points=-4)
    assert chances(page(mission)) == due(16, (6, 24), (6, 24))


def test_a_fight_meets_the_pot_that_is_left_where_it_is_named(page, draft, squad):
    html = page(draft("[[Strength 40]] [[Geese]] [[Strength 40]] [[Geese]]", **GEESE))
    first, second = rehearse(16, [(12, 40)] * 2)
    fight = first.pot.victory(8, 6, ties_succeed=False)
    assert chances(html) == [percent(first.success), percent(fight), percent(second.success)]


@pytest.mark.parametrize(("score", "pot", "drawn"), [(3, None, 6), (9, None, 8), (9, 7, 7), (3, 0, 0)])
def test_npcs_draw_their_physique_or_what_their_pot_holds(page, draft, squad, score, pot, drawn):
    encounter = {**GEESE["encounters"][0], "dice": pot}
    html = page(draft("", npcs=[{"name": "Goose", "scores": score}], encounters=[encounter]))
    assert "Encounters that no scene names" in html
    assert chances(html) == [percent(odds.success(8, npc_dice=drawn, ties_succeed=False))]


def test_an_encounter_with_no_npc_has_no_chance(page, draft):
    html = page(draft("[[Geese]]", encounters=[{"name": "Geese"}]))
    assert "with no NPC yet" in html
    assert chances(html) == []


@pytest.mark.parametrize(
    ("rolls", "outlook"),
    [(1, "should last to the end"), (5, "may run dry from scene 2 on"), (20, "likely to run dry in scene 1")],
)
def test_it_says_where_the_pot_runs_dry(page, draft, squad, rolls, outlook):
    assert outlook in page(draft(*["[[Strength 9]] " * rolls] * 2))


def test_it_says_where_the_squad_starts_to_lack_dice(page, draft, squad):
    assert "In scene 3, the squad usually" in page(draft(*["[[Strength 9]]"] * 4))


@pytest.mark.parametrize("texts", [(), ("Only words.",)])
def test_with_nothing_to_rehearse_it_says_how_to_write_a_roll(page, draft, texts):
    assert "Write a roll in a scene" in page(draft(*texts))


def test_with_every_roll_left_out_they_can_be_brought_back(page, draft):
    mission = draft("[[Strength 9]]")
    html = page(mission, skip=f"{mission.scenes.get().pk}-1")
    assert "No roll touches the Pot" in html
    assert re.search(r'name="skip"[^>]*checked', html)


def test_too_many_rolls_are_refused_in_words(page, draft):
    assert "200 rolls at most, and this one has 201" in page(draft("[[Strength 9]] " * 201))


def test_a_label_stays_text(page, draft):
    assert "<i>x" not in page(draft("[[<i>x: Strength 9]]"))


def test_the_number_of_queries_does_not_grow_with_the_mission(page, draft, squad, django_assert_max_num_queries):
    mission = draft(*["[[Strength 9]] [[Geese]]"] * 12, **GEESE)
    with django_assert_max_num_queries(13):
        page(mission)


def test_the_plot_puts_each_roll_in_its_scene_at_the_height_of_the_usual_pot(campaign):
    played = rehearse_scenes(["", "[[Physique 9]]"], typical_squad(4, campaign.house), campaign.house)
    drawn = plot(played)
    assert drawn.dots == [("75.0", "18.8")]  # 13 dice of 16
    assert drawn.line == "0,0.0 0.0,0.0 50.0,0.0 75.0,18.8 100,18.8"
