import html
import json
import re

import pytest

from campaigns.house import HouseRules
from campaigns.models import Campaign
from campaigns.powers import Gear
from sessions.moves import awards, house, missions, sheets
from tests.support import BRUTE, fresh, make, set_house, upload


def open_form(gm, game):
    context = gm.get(game.url("rules")).context
    forms = [context["form"], *context["form"].powers]
    return {field.html_name: "" if field.value() is None else field.value() for form in forms for field in form} | {
        "seen": context["seen"]
    }


def confirm(gm, game, proposal):
    fields = dict(re.findall(r'name="(seen|rules)" value="([^"]*)"', proposal.text))
    return gm.post(game.url("apply_rules"), {name: html.unescape(value) for name, value in fields.items()})


def test_an_untouched_form_changes_nothing(gm, game):
    assert gm.post(game.url("rules"), open_form(gm, game)).context["changed"] == []


def test_a_change_shows_whom_it_affects_before_it_is_made(gm, afield, campaign, squad):
    make(campaign, "Brute", BRUTE)
    changes = {
        "rounding": "up",
        "max_score": 4,
        "strength": "Brawn",
        "medium-4": 18,
        "goblin-amount": 5,
        "ties_succeed": "True",
    }
    proposal = gm.post(afield.url("rules"), open_form(gm, afield) | changes)
    effects = dict(proposal.context["effects"])
    assert effects["Bob"] == ["Physique 2 → 3", "Social 2 → 3", "Physical health 4 → 5", "Social health 2 → 3"]
    assert (effects["Cheese"], "outside the new limits" in effects["Brute"][-1]) == (["Medium 16 → 18"], True)
    assert fresh(campaign).house_settings == {}
    confirm(gm, afield, proposal)
    rules = fresh(campaign).house
    assert (rules.name_of("strength"), rules.power_of("goblin").amount, list(rules.family_powers)) == (
        "Brawn",
        5,
        ["goblin"],
    )
    assert afield.roll(threshold=None, difficulty="medium").facts["threshold"] == 18


def test_no_change_leaves_a_character_that_cannot_be_saved(afield, campaign):
    brute = make(campaign, build=BRUTE)
    afield.do(house.change_rules, rules=HouseRules(rounding="down", max_score=3))
    assert fresh(brute).physical_health == 4
    afield.do(sheets.edit, character=brute, values={"name": "Brute"})
    afield.do(missions.end, outcome="success")
    afield.do(awards.award, characters=[brute], points=1)


def test_examples_follow_the_form(gm, game):
    page = gm.post(game.url("rules") + "?examples", open_form(gm, game) | {"easy-1": 7, "rounding": "down"}).text
    assert re.search(r'id="chance-easy-1"[^>]*>42%', page)
    assert "Mind (3, 3, 2) = <b>2</b>" in " ".join(page.split())


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"max_score": 2}, "Highest score"),
        ({"agility": "strength"}, "Two characteristics"),
        ({"sprite-amount": 7}, "Sprite, Power"),
    ],
)
def test_a_bad_setting_is_named(gm, game, change, fault):
    assert fault in gm.post(game.url("rules"), open_form(gm, game) | change).context["faults"][0]


def test_a_stale_form_keeps_what_was_changed_meanwhile(gm, game, campaign):
    form = open_form(gm, game)
    game.do(house.list_item, gear=Gear("Spoon"))
    confirm(gm, game, gm.post(game.url("rules"), form | {"min_score": 0}))
    assert ("Spoon" in fresh(campaign).house.gear, fresh(campaign).house.min_score) == (True, 0)


def test_rules_and_armoury_travel_by_file_and_by_copy(gm, game, campaign, owner):
    set_house(campaign, rounding="up")
    game.do(house.list_item, gear=Gear("Spoon"))
    for name, source in [("A", upload(gm.get(game.url("rules_file")).content)), ("B", {"source": campaign.pk})]:
        other = type(game)(Campaign.objects.create(owner=owner, name=name))
        confirm(gm, other, gm.post(other.url("borrow_rules"), source))
        assert fresh(other.campaign).house == fresh(campaign).house


@pytest.mark.parametrize(
    ("rules", "fault"),
    [
        ({"armoury": [{"name": "Anvil", "weight": 500}]}, "armoury &gt; 1 &gt; weight: “500”"),
        ({"colour": 1}, "does not know"),
    ],
)
def test_a_bad_rules_file_says_where(gm, game, rules, fault):
    content = json.dumps({"format": "trash-jdr rules", "version": 1, "rules": rules}).encode()
    assert fault in gm.post(game.url("borrow_rules"), upload(content)).text


def test_a_renamed_power_keeps_its_words(gm, game, campaign):
    changes = {"goblin-name": "Bite", "fairy-name": "Dust", "fairy-power_text": "It glitters."}
    confirm(gm, game, gm.post(game.url("rules"), open_form(gm, game) | changes))
    assert fresh(campaign).house.power_of("goblin").text == "Bites first, reads the orders later."
    assert fresh(campaign).house.power_of("fairy").text == "It glitters."
