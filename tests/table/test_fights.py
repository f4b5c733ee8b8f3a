"""Who fights, with which dice, and what is left afterwards."""

from fractions import Fraction

import pytest
from django.core.exceptions import ValidationError

from sessions.engine.facts import Facts
from sessions.models import Encounter
from sessions.moves import calls, combat, health, missions, npcs, pools, sheets
from sessions.rules.damage import suggested_damage
from story.moves.notes import write_gm_notes
from table import live, reader
from table.choices import Choices
from table.forecast import forecast, forecast_of_call
from table.live import Page
from tests.support import fresh, give, make
from tests.table.forms import forms, phone, table
from tests.table.listening import as_gm


def knock_out(game, character):
    game.do(health.adjust, character=character, track="physical", points=-99)


def names(side):
    return [hand.name for hand in side.hands]


def npc_pool():
    return Encounter.objects.get(is_running=True).pool


@pytest.fixture
def ogre(campaign):
    return make(campaign, "Ogre", is_npc=True, status="reserve")


# At 0 physical health


def test_whoever_is_at_0_health_is_left_out_of_everybody(afield, squad):
    knock_out(afield, afield.guards()[0])
    knock_out(afield, squad[0])
    afield.round()
    assert names(afield.action.roll.squad) == ["Bob", "Cid", "Dot"]
    assert names(afield.action.roll.npcs) == ["Guard 2"]


def test_whoever_is_at_0_health_is_left_out_of_the_odds_and_the_form(gm, afield, campaign, squad):
    knock_out(afield, afield.guards()[0])
    knock_out(afield, squad[0])
    odds = forecast(reader.read(campaign), Choices(in_combat=True))
    assert names(odds.squad) == ["Bob", "Cid", "Dot"]
    assert names(odds.npcs) == ["Guard 2"]
    assert odds.with_one_more == ()
    assert f'id="pick{squad[0].pk}"' not in table(gm, afield).text


def test_whoever_is_at_0_health_cannot_be_picked_or_volunteer(afield, phones, squad):
    knock_out(afield, squad[0])
    with pytest.raises(ValidationError, match="Ana has no physical health left"):
        afield.throw(squad[0])
    afield.throw(call=True)
    assert forms(phone(phones[0], afield), "declare") == []
    with pytest.raises(ValidationError, match="Ana has no physical health left"):
        afield.do(calls.step_forward, action=afield.action, character=squad[0])


def test_whoever_falls_between_the_call_and_the_deal_drops_out(afield, campaign, squad):
    guards = afield.guards()
    afield.round(squad[0], squad[1], call=True)
    knock_out(afield, squad[0])
    knock_out(afield, guards[0])
    state = reader.read(campaign)
    odds = forecast_of_call(state, state.action)
    assert names(odds.squad) == ["Bob"]
    assert names(odds.npcs) == ["Guard 2"]
    afield.do(calls.roll_rest, action=afield.action)
    assert names(afield.action.roll.squad) == ["Bob"]
    assert names(afield.action.roll.npcs) == ["Guard 2"]


@pytest.mark.parametrize(("in_combat", "chance"), [(False, Fraction(108, 216)), (True, Fraction(7319, 7776))])
def test_the_odds_count_the_dice_already_thrown(afield, campaign, squad, in_combat, chance):
    """Ana has thrown 3. Bob's three dice must then beat 10, or a guard's two dice less 3."""
    if in_combat:
        afield.guards(number=1)
        afield.round(squad[0], squad[1], call=True)
    else:
        afield.throw(squad[0], squad[1], threshold=13, call=True)
    afield.do(calls.deal, action=afield.action)
    afield.do(calls.roll_hand, action=afield.action, character=squad[0], faces=[1, 1, 1])
    state = reader.read(campaign)
    assert forecast_of_call(state, state.action).chance == chance


def test_a_side_that_is_all_at_0_health_gets_no_form(gm, afield, squad):
    knock_out(afield, afield.guards(1)[0])
    assert "Nobody left to fight" in table(gm, afield).text
    afield.do(combat.end)
    for one in squad:
        knock_out(afield, one)
    page = table(gm, afield)
    assert "Nobody in the squad can act" in page.text
    assert forms(page, "throw") == []


def test_an_npc_at_0_health_is_healed_before_its_next_fight(gm, afield, ogre):
    afield.do(combat.engage, npcs=[ogre])
    knock_out(afield, ogre)
    afield.do(combat.end)
    assert forms(table(gm, afield), "engage") == []
    assert "Ogre has no physical health" in gm.post(afield.url("play:engage"), {"npcs": ogre.pk, "numbers": 1}).text
    afield.do(health.adjust, character=ogre, track="physical", points=1)
    forms(table(gm, afield), "engage")[0].send(gm, numbers=1)
    assert fresh(ogre).status == "engaged"


# The NPCs' bowls


def test_an_npc_brings_its_dice_once_per_fight(afield, ogre):
    guard, _other = afield.guards()
    for _flight in range(2):
        afield.do(combat.put_out, npc=guard, fled=True)
        afield.do(combat.engage, npcs=[guard])
    assert npc_pool().size == 8
    afield.do(combat.engage, npcs=[ogre])
    assert npc_pool().size == 12


def test_an_npc_brings_its_dice_to_the_next_fight_and_after_an_undo(afield, ogre):
    afield.do(combat.engage, npcs=[ogre])
    afield.do(combat.end)
    afield.guards(1)
    afield.do(combat.engage, npcs=[ogre])
    afield.undo()
    afield.do(combat.engage, npcs=[ogre])
    assert npc_pool().size == 8


def test_an_empty_npcs_pot_offers_the_squads_three_choices(gm, afield):
    afield.guards()
    assert forms(table(gm, afield), "no-dice") == []
    afield.do(pools.move_dice, to_pot=-8, npcs=True)
    page = table(gm, afield)
    assert "They give up" in page.text
    forms(page, "no-dice")[0].send(gm)
    assert Facts.of(afield.campaign.entries.last()).sentence == "The NPCs' Pot is empty: their action fails."
    forms(page, "rest")[-1].send(gm)
    assert npc_pool().pot == 4


def test_a_plain_action_is_asked_for_one_fight(gm, afield, campaign):
    afield.guards()
    fight = Encounter.objects.get().pk
    assert f'?plain={fight}"' in table(gm, afield).text
    page = table(gm, afield, f"?plain={fight}")
    assert forms(page, "throw")
    assert f"plain={fight}" in page.context["stream"]
    afield.do(combat.end)
    afield.guards()
    assert forms(table(gm, afield, f"?plain={fight}"), "throw-round")
    ((_ticket, pushed),) = live.render([as_gm(gm, campaign, Page.GM_PLAIN, fight=fight)])
    assert b"throw-round" in pushed["draw"]


# Damage


@pytest.mark.parametrize(("margin", "points"), [(0, 1), (5, 1), (6, 2), (-6, 2), (-11, 2), (13, 3)])
def test_the_suggested_damage_is_1_plus_1_for_each_full_6(margin, points):
    assert suggested_damage(margin) == points


@pytest.mark.parametrize(
    ("ruling", "advice", "buttons"), [(None, "3 points of damage", ["1", "2", "3"]), (False, "1 point of", ["1", "2"])]
)
def test_the_result_suggests_damage_to_the_gm(gm, afield, phones, squad, ruling, advice, buttons):
    afield.guards(1)
    afield.round(squad[0], faces="555", npc_faces="11")
    afield.settle(ruling=ruling)
    page = table(gm, afield)
    assert f"House rule: <b>{advice}" in page.text
    assert next(form for form in forms(page, "health") if "lose" in form.fields).values_of("points") == buttons
    assert advice not in phone(phones[0], afield).text


# Extras


def on_file(gm, game):
    return [one.name for one in gm.get(game.url("play:files")).context["npcs"]]


def test_improvised_npcs_and_copies_leave_the_reserve_with_their_fight(gm, afield, ogre):
    afield.guards()
    afield.do(npcs.send_in, npcs=[ogre], numbers=[2])
    afield.do(combat.end)
    assert on_file(gm, afield) == ["Ogre"]
    assert forms(table(gm, afield), "engage")[0].fields["npcs"] == [str(ogre.pk)]
    afield.undo()
    assert afield.campaign.characters.filter(status="engaged").count() == 4


def test_an_extra_at_0_health_can_be_looted_after_the_fight(gm, afield):
    (guard,) = afield.guards(1)
    give(guard)
    knock_out(afield, guard)
    afield.do(combat.end)
    assert list(gm.get(afield.url("play:loot")).context["bodies"]) == [guard]


def test_an_extra_who_fled_stays_until_the_missions_end(gm, afield):
    afield.do(combat.put_out, npc=afield.guards()[0], fled=True)
    afield.do(combat.end)
    assert on_file(gm, afield) == ["Guard 1"]
    afield.do(missions.end, outcome="success")
    assert on_file(gm, afield) == []


def test_an_extra_whom_the_gm_has_renamed_or_noted_stays(gm, afield):
    renamed, noted, _other = afield.guards(3)
    afield.do(sheets.edit, character=renamed, values={"name": "Gaston"})
    afield.do(write_gm_notes, subject=noted, gm_notes="Owes Ana a favour")
    afield.do(missions.end, outcome="success")
    assert on_file(gm, afield) == ["Gaston", "Guard 2"]


def test_a_program_can_send_a_dismissed_extra_in_again(gm, afield):
    (guard,) = afield.guards(1)
    afield.do(combat.end)
    gm.post(afield.url("play:engage"), {"npcs": guard.pk, "numbers": 1})
    assert fresh(guard).status == "engaged"
