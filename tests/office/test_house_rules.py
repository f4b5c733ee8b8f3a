import html
import json
import re

import pytest
from django.core.exceptions import ValidationError

from campaigns.house import HouseRules
from campaigns.models import Campaign
from campaigns.powers import Gear
from sessions.play import gear, house, missions, preparation, roster, sheets
from tests.support import BRUTE, fresh, give, make, present, scores, set_house, upload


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
    afield.do(preparation.award, characters=[brute], points=1)


def test_examples_follow_the_form(gm, game):
    page = gm.post(game.url("rules") + "?examples", open_form(gm, game) | {"easy-1": 7, "rounding": "down"}).text
    assert re.search(r'id="chance-easy-1"[^>]*>42%', page)
    assert "Mind (3, 3, 2) = <b>2</b>" in page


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


def test_the_armoury_is_edited_and_searched(gm, game, campaign):
    gm.post(game.url("play:list-item"), {"name": "Épée molle", "price": 9, "replaces": "Bent fork"})
    gm.post(game.url("play:unlist-item"), {"gear": "Talking hat"})
    assert "already on the list" in gm.post(game.url("play:list-item"), {"name": "EPEE MOLLE"}).text
    assert gm.get(game.url("armoury"), {"q": "epee"}).context["found"] == [Gear("Épée molle", 1, 9)]
    assert len(fresh(campaign).house.gear) == 21


def test_buying_takes_griffes_and_room_and_selling_gives_half_back(game, squad):
    ana, club = squad[0], Gear("Club", 3, 7)
    game.do(sheets.adjust_griffes, character=ana, amount=20)
    game.do(gear.buy, gear=club, carrier=ana)
    for refused, fault in [(club, "cannot carry"), (Gear("Ring", 0, 14), "not have enough")]:
        with pytest.raises(ValidationError, match=fault):
            game.do(gear.buy, gear=refused, carrier=ana)
    game.do(gear.sell, item=ana.items.get())
    assert (fresh(ana).griffes, fresh(ana).load) == (16, 0)


def test_the_armoury_is_shut_during_a_mission(afield, squad):
    with pytest.raises(ValidationError, match="in the Realms"):
        afield.do(gear.sell, item=give(squad[0]))


def test_a_player_cannot_name_their_own_price(game, phones, squad):
    assert phones[0].post(game.url("play:sell"), {"item": give(squad[0]).pk, "price": 99}).status_code == 403


def test_awarded_points_are_spent_by_the_player_up_to_the_award(game, squad):
    game.do(preparation.award, characters=squad[:1], points=2, capacity=1, rank="Corporal")
    with pytest.raises(ValidationError, match="1 point too many"):
        game.do(sheets.edit, character=squad[0], values=scores("6 2 2  2 2 2  3 2 2"))
    game.do(sheets.edit, character=squad[0], values=scores("4 2 2  2 2 2  3 2 2"))
    assert (fresh(squad[0]).points_to_spend, fresh(squad[0]).carry_capacity, fresh(squad[0]).rank) == (1, 5, "Corporal")


def test_a_drafted_mission_stays_secret_then_starts_with_its_encounter_in_a_tap(gm, game, campaign, phones):
    game.do(preparation.stock_bestiary)
    game.do(roster.create_npcs, name="Boss", **scores())
    game.do(preparation.draft, title="Ambush", briefing="Go **there**")
    draft, rat, boss = (
        campaign.missions.get(),
        campaign.characters.get(name="Cellar rat"),
        campaign.characters.get(name="Boss"),
    )
    gm.post(
        game.url("play:plan"), {"mission": draft.pk, "name": "Cellar", "npcs": [rat.pk, boss.pk], "numbers": [2, 1]}
    )
    assert phones[0].get(draft.get_absolute_url()).status_code == 404
    game.do(missions.start, draft=draft)
    page = phones[0].get(draft.get_absolute_url()).text
    assert ("<strong>there</strong>" in page, "Cellar" in page) == (True, False)
    entry = game.do(preparation.start_plan, plan=draft.plans.get())
    assert (entry.facts["names"], entry.facts["npcs"]["pot_after"]) == (["Cellar rat 1", "Cellar rat 2", "Boss"], 12)
    assert (fresh(rat).status, game.bowls) == ("reserve", (16, 0))


def test_deleting_a_campaign_takes_its_name_and_archiving_closes_the_invitation(gm, client, afield, campaign):
    before = present()
    assert gm.post(afield.url("delete_campaign"), {"name": "wrong"}).status_code == 422
    assert present() == before
    gm.post(afield.url("archive"))
    assert client.get(campaign.invitation_path).status_code == 404
    gm.post(afield.url("delete_campaign"), {"name": "thursdays"})
    assert not any(present().values())
