import re

import pytest
from django.core.exceptions import ValidationError
from django.test import Client

from campaigns.models import Campaign
from characters.models import Character
from sessions.moves import calls, deaths, griffes, health, missions, pools, uses
from sessions.moves.sheets import check_players_edit
from tests.support import BRUTE, fresh, give, make, present, scores, set_house
from tests.table.listening import as_gm, pushed
from tests.table.test_builder import ZOG, Tab


@pytest.fixture
def called(afield):
    afield.throw(call=True)
    return afield


def send(phone, game, move, **data):
    return phone.post(game.url(f"play:{move}"), data)


def test_players_declare_in_order_roll_their_own_and_play_their_powers(called, phones, squad):
    before, action = called.action.step, called.action.pk
    for phone, character in [(phones[1], squad[1]), (phones[0], squad[0])]:
        send(phone, called, "declare", action=action, character=character.pk)
    assert "not dealt" in send(phones[0], called, "roll-hand", action=action, character=squad[0].pk).text
    called.do(calls.deal, action=called.action)
    assert "Too late" in send(phones[0], called, "withdraw", action=action, character=squad[0].pk).text
    send(phones[0], called, "roll-hand", action=action, character=squad[0].pk, faces="456")
    assert "no dice left" in send(phones[0], called, "roll-hand", action=action, character=squad[0].pk).text
    with pytest.raises(ValidationError, match="still to be rolled"):
        called.settle()
    send(phones[1], called, "roll-hand", action=action, character=squad[1].pk, faces="123")
    send(phones[0], called, "power", action=action, step=called.action.step, holder=squad[0].token)
    facts = called.settle().facts
    assert (facts["faces"], facts["total"], facts["participants"][0]["name"]) == ([1, 2, 3, 4, 5, 6], 24, "Bob")
    assert called.undo().facts["undoes"] == list(range(before, before + 8))


def test_the_gm_never_waits_for_a_phone(called, squad):
    for character in squad[:2]:
        called.do(calls.step_forward, action=called.action, character=character)
    called.do(calls.deal, action=called.action)
    called.do(calls.roll_hand, action=called.action, character=squad[1], faces=[6, 6, 6])
    called.do(calls.roll_rest, action=called.action, faces=[3, 3, 3])
    assert called.settle().facts["faces"] == [3, 3, 3, 6, 6, 6]


def test_stepping_back_passes_the_dice_on(afield, squad):
    afield.do(pools.move_dice, to_pot=-12)
    afield.throw(*squad[:3], call=True)
    afield.do(calls.withdraw, action=afield.action, character=squad[0])
    assert [(hand.name, hand.dice) for hand in afield.action.roll.squad.hands] == [("Bob", 3), ("Cid", 1)]


def test_in_combat_the_npcs_dice_wait_for_the_gm(afield, squad):
    afield.guards(1)
    afield.round(squad[0], call=True)
    afield.do(calls.deal, action=afield.action)
    afield.do(calls.roll_hand, action=afield.action, character=squad[0], faces=[3, 3, 3])
    afield.do(calls.roll_rest, action=afield.action, npc_faces=[6, 4])
    assert afield.settle().facts["threshold"] == 10


def test_a_loner_joins_others_only_through_the_gm(gm, afield, phones, squad):
    afield.do(health.adjust, character=squad[0], track="social", points=-2)
    afield.throw(squad[1], call=True)
    data = {"action": afield.action.pk, "character": squad[0].pk, "by_gm": 1}
    assert [send(who, afield, "declare", **data).status_code for who in (phones[0], gm)] == [422, 303]


def test_players_see_the_odds_only_if_the_gm_says_so(gm, called, phones):
    assert "to succeed" not in phones[0].get(called.url("play:phone")).text
    gm.post(called.url("show_odds"), {"show": 1})
    assert "to succeed" in phones[0].get(called.url("play:phone")).text


def test_a_player_gives_their_own_things_but_takes_from_the_stash_only_in_the_realms(afield, phones, squad):
    ladle = give(squad[0])
    assert send(phones[1], afield, "hand-item", item=ladle.pk, to=squad[1].pk).status_code == 403
    assert send(phones[0], afield, "hand-item", item=ladle.pk).status_code == 303
    assert send(phones[0], afield, "hand-item", item=ladle.pk, to=squad[0].pk).status_code == 403
    afield.do(missions.end, outcome="success")
    assert send(phones[1], afield, "hand-item", item=ladle.pk, to=squad[1].pk).status_code == 303


def test_a_player_cannot_touch_an_npcs_gear(afield, phones, squad):
    guard, _other = afield.guards()
    sword, before = give(guard), present()
    assert send(phones[0], afield, "use", holder=sword.token).status_code == 422
    assert present() == before
    afield.do(uses.use, holder=sword)


def test_a_player_builds_one_character_then_one_spare_and_gets_no_free_gear(game, campaign):
    phone = Client()
    phone.post(campaign.invitation_path, {"name": "Seat 1"})
    greedy = {**ZOG, "griffes": 99, "gear": "Ladle of Wrath", "to": "squad", "player": "Other"}
    codes = [phone.post(game.url("play:new_character"), greedy | {"name": name}).status_code for name in "ABC"]
    assert codes == [302, 302, 422]
    found = [(one.status, one.griffes, one.load, one.player) for one in Character.objects.all()]
    assert found == [("squad", 0, 0, "Seat 1"), ("reserve", 0, 0, "Seat 1")]


def test_a_players_replacement_waits_unseen_or_arrives_at_once_if_granted(afield, phones, squad):
    afield.request(afield.kill(squad[0]))
    afield.kill(squad[1])
    for phone, name in zip(phones, ("Zog", "Zig"), strict=True):
        phone.post(afield.url("play:new_character"), ZOG | {"name": name})
    zog, zig = Character.objects.filter(name__in=["Zog", "Zig"])
    assert (zog.status, zog.social_health, zig.status) == ("squad", 1, "reserve")
    assert [phone.get(afield.url("characters:sheet_pdf", zig.pk)).status_code for phone in phones] == [404, 200]


def test_a_player_edits_words_at_any_time_but_scores_only_before_serving(game, campaign, phones, squad):
    assert Tab(phones[0], game, squad[0]).save(**scores(BRUTE)).status_code == 302
    game.do(missions.start)
    assert "only the GM" in Tab(phones[0], game, squad[0]).save(**scores()).text
    assert Tab(phones[0], game, squad[0]).save(description="Scarred").status_code == 302
    game.do(missions.end, outcome="success")
    assert "only the GM" in Tab(phones[0], game, squad[0]).save(family="imp").text
    assert (fresh(squad[0]).strength, fresh(squad[0]).description, Campaign.objects.get().in_realms) == (
        5,
        "Scarred",
        True,
    )


def test_a_gms_stream_ends_when_they_log_out(gm, campaign, owner):
    ticket = as_gm(gm, campaign)
    assert ticket in pushed(ticket)
    gm.logout()
    assert pushed(ticket) == {}


def test_a_new_password_ends_the_streams_of_other_log_ins(gm, campaign, owner):
    ticket, laptop = as_gm(gm, campaign), Client()
    laptop.force_login(owner)
    passwords = {
        "old_password": "a long password",
        "new_password1": "another secret",
        "new_password2": "another secret",
    }
    laptop.post("/accounts/me/", passwords)
    assert pushed(ticket) == {}
    assert len(pushed(as_gm(laptop, campaign))) == 1


def test_a_player_lowers_a_score_to_a_new_maximum_and_no_further(game, campaign):
    brute = make(campaign, build=BRUTE)
    game.do(missions.start)
    game.do(missions.end, outcome="success")
    set_house(campaign, max_score=4)
    check_players_edit(fresh(brute), scores("4 4 4  2 2 1  1 1 1"))
    with pytest.raises(ValidationError, match="lowers a score"):
        check_players_edit(fresh(brute), scores("4 3 4  2 2 2  1 1 1"))


def test_the_gm_is_offered_to_hand_a_sheet_to_the_player_that_it_names(gm, game, campaign, squad):
    Client().post(campaign.invitation_path, {"name": "SEAT ana"})
    assert (
        "SEAT ana has taken a seat, and is the player named on the sheet of Ana." in gm.get(game.url("play:table")).text
    )


def test_a_players_other_pages_call_them_back_and_nobody_elses_do(afield, phones):
    here = {"campaign": afield.campaign.slug}
    assert "<a" not in phones[0].get("/summons/", here).text
    assert "Ana is in play" in phones[0].get("/summons/").text
    afield.throw(call=True)
    assert "calls for volunteers" in phones[0].get("/summons/", here).text
    assert Client().get("/summons/", here).text == ""


def test_the_phones_and_the_screen_tell_each_step_from_a_death_to_its_replacement(afield, campaign, phones, squad):
    def news():
        pages = [phones[0].get(afield.url("play:phone")), Client().get(campaign.screen_path)]
        (title,) = {re.search(r'id="news\d+">\s*<h2>(.*?)</h2>', page.text)[1] for page in pages}
        return title

    death = afield.kill(squad[0])
    assert news() == "Ana"
    request = afield.request(death)
    assert news() == "Ana"
    afield.do(deaths.arrive, request=request, newcomer=make(campaign, "Eve", status="reserve"))
    assert news() == "Eve"


def test_a_reinforcement_from_the_gms_reserve_goes_to_the_dead_characters_phone(afield, campaign, phones, squad):
    spare = make(campaign, status="reserve")
    afield.do(deaths.arrive, request=afield.request(afield.kill(squad[0])), newcomer=spare)
    assert (fresh(spare).seat, fresh(spare).player) == (phones[0].seat, "Seat Ana")


def test_a_player_gives_away_only_their_own_griffes(afield, phones, squad):
    ana, bob = squad[:2]
    afield.do(griffes.adjust, character=bob, amount=5)
    gift = {"giver": bob.pk, "to": ana.pk, "amount": 2}
    assert [phone.post(afield.url("play:hand-griffes"), gift).status_code for phone in phones] == [403, 303]
    assert fresh(ana).griffes == 2
