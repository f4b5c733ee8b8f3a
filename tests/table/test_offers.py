"""Ready-made characters, from the GM's offer to a player's pick."""

import re

import pytest
from django.core.exceptions import ValidationError
from django.test import Client

from sessions.moves import missions, offers, recruits, roster, sheets
from tests.support import JPEG, fresh, make, scores


@pytest.fixture
def eve(campaign):
    return make(campaign, "Eve", status="reserve", is_offered=True, quirk="Hums.", gm_notes="A spy.")


def join(campaign, character=None, name="Zoe"):
    client = Client()
    client.answer = client.post(campaign.invitation_path, {"name": name, "offer": character.pk if character else ""})
    return client


def pick(client, game, character):
    return client.post(game.url("play:pick"), {"offer": character.pk})


def offered_to(client, url):
    return re.findall(r'<h3 class="title">(.*?)</h3>', client.get(url).text)


def test_a_stranger_sees_those_on_offer_and_nothing_else(campaign, squad, eve):
    make(campaign, "Hidden", status="reserve")
    assert offered_to(Client(), campaign.invitation_path) == ["Eve"]
    page = Client().get(campaign.invitation_path).text
    assert "Hums." in page
    assert "A spy." not in page


def test_the_gm_offers_and_withdraws_from_the_characters_page(gm, game, campaign, squad):
    assert game.url("play:offer") in gm.get(game.url("play:files")).text
    gm.post(game.url("play:offer"), {"characters": squad[2].pk, "withdraw": ""})
    assert offered_to(Client(), campaign.invitation_path) == ["Cid"]
    gm.post(game.url("play:offer"), {"characters": squad[2].pk, "withdraw": "1"})
    assert offered_to(Client(), campaign.invitation_path) == []


def test_the_log_keeps_no_name_of_a_withdrawn_offer_for_players(game, phones, eve):
    game.do(offers.offer, characters=[eve], withdraw=True)
    assert "Eve" not in phones[0].get(game.url("play:log")).text


def test_a_played_character_can_be_offered_only_once_its_seat_is_removed(game, campaign, squad, phones):
    with pytest.raises(ValidationError, match="Ana cannot be offered"):
        game.do(offers.offer, characters=squad[:1])
    phones[0].seat.remove()
    game.do(offers.offer, characters=squad[:1])
    assert offered_to(Client(), campaign.invitation_path) == ["Ana"]


def test_an_offer_ends_when_the_gm_hands_the_character_over(game, campaign, eve):
    game.do(roster.seat, character=eve, seat=campaign.seats.create(name="Max"))
    game.do(roster.seat, character=eve)
    assert offered_to(Client(), campaign.invitation_path) == []


def test_in_the_realms_a_pick_joins_the_squad_and_one_undo_offers_it_again(game, campaign, eve):
    zoe = join(campaign, eve)
    assert fresh(eve).status == "squad"
    assert fresh(eve).player == "Zoe"
    game.undo()
    assert fresh(eve).status == "reserve"
    assert offered_to(zoe, game.url("play:phone")) == ["Eve"]


def test_a_member_who_is_picked_on_a_mission_was_counted_already(game, campaign):
    game.do(recruits.roll_squad, number=3, offer=True)
    game.do(missions.start)
    join(campaign, campaign.characters.first())
    assert campaign.characters.get(seat__name="Zoe").status == "squad"
    assert game.mission.squad_size == 3
    assert len(offered_to(Client(), campaign.invitation_path)) == 2


def test_the_gm_is_offered_to_count_a_late_pick_from_the_reserve(gm, afield, campaign, eve):
    join(campaign, eve)
    assert afield.mission.squad_size == 4
    assert "Zoe is waiting to join, with Eve." in gm.get(afield.url("play:table")).text
    gm.post(afield.url("play:join"), {"character": eve.pk, "recount": "on"})
    assert afield.mission.pot == 20


def test_the_slower_of_two_strangers_keeps_their_name_and_picks_again(campaign, eve):
    fay = make(campaign, "Fay", status="reserve", is_offered=True)
    join(campaign, eve)
    page = join(campaign, eve, "Max").answer.text
    assert "somebody may have been quicker" in page
    assert 'value="Max"' in page
    join(campaign, fay, "Max")
    assert dict(campaign.characters.values_list("name", "seat__name")) == {"Eve": "Zoe", "Fay": "Max"}


def test_a_second_tap_gives_the_same_seat_even_on_another_character(game, campaign, eve):
    fay = make(campaign, "Fay", status="reserve", is_offered=True)
    for character in (eve, eve, fay):  # A new client, since the browser drops the earlier answer and its cookie.
        answer = Client().post(campaign.invitation_path, {"name": "Zoe", "offer": character.pk, "key": "k"})
        assert answer.url == game.url("play:phone")
    assert campaign.seats.get().characters.get() == eve


@pytest.mark.parametrize("offer", ["hidden", "999", "x", "9" * 40])
def test_what_is_not_on_offer_takes_no_seat(campaign, offer):
    hidden = make(campaign, "Hidden", status="reserve")
    page = Client().post(campaign.invitation_path, {"name": "Zoe", "offer": hidden.pk if offer == "hidden" else offer})
    assert "Hidden" not in page.text
    assert not campaign.seats.exists()


def test_a_closed_door_shows_and_gives_nothing_but_the_seated_still_pick(game, campaign, eve):
    seated = join(campaign, name="Max")
    campaign.is_door_closed = True
    campaign.save()
    assert "Eve" not in join(campaign, eve).answer.text
    pick(seated, game, eve)
    assert fresh(eve).player == "Max"


def test_a_player_who_has_a_character_picks_no_other(game, phones, eve):
    assert offered_to(phones[0], game.url("play:phone")) == []
    assert "You already have a character: Ana." in pick(phones[0], game, eve).text


def test_a_dead_player_picks_the_reinforcement_that_was_granted(afield, squad, phones, eve):
    afield.request(afield.kill(squad[0]))
    pick(phones[0], afield, eve)
    assert fresh(eve).status == "squad"
    assert fresh(eve).social_health == 1
    assert afield.mission.squad_size == 4


def test_a_dead_players_pick_waits_for_the_realms(afield, squad, phones, eve):
    afield.kill(squad[0])
    pick(phones[0], afield, eve)
    assert fresh(eve).seat == phones[0].seat
    with pytest.raises(ValidationError, match="only come as a reinforcement"):
        afield.do(roster.join, character=eve)


def test_a_dead_player_cannot_slip_into_a_member_on_offer(afield, squad, phones, eve):
    afield.do(offers.offer, characters=[squad[2]])
    afield.kill(squad[0])
    assert offered_to(phones[0], afield.url("play:phone")) == ["Eve"]
    assert "must come as a reinforcement" in pick(phones[0], afield, squad[2]).text


def test_a_player_cannot_take_the_name_of_one_on_offer(game, campaign, eve):
    answer = join(campaign).post(game.url("play:new_character"), {"name": "Eve", "family": "imp", **scores()})
    assert "already called Eve" in answer.text


def test_a_portrait_can_be_fetched_for_as_long_as_the_offer_lasts(game, campaign, eve):
    game.do(sheets.set_portrait, character=eve, jpeg=JPEG)
    pages = {Client(): campaign.invitation_path, join(campaign): game.url("play:phone")}
    addresses = {client: re.search(r'photo" src="(.*?)"', client.get(url).text)[1] for client, url in pages.items()}
    assert [client.get(address).content for client, address in addresses.items()] == [JPEG, JPEG]
    game.do(offers.offer, characters=[eve], withdraw=True)
    assert [client.get(address).status_code for client, address in addresses.items()] == [404, 404]


def test_a_seat_with_no_character_sees_the_ready_made_ones_first(game, campaign, eve):
    page = join(campaign).get(game.url("play:phone")).text
    assert page.index("Play Eve") < page.index("Make my character")


def test_a_newcomer_can_take_the_place_of_a_member_whom_nobody_picked(gm, afield, campaign, squad, eve):
    afield.do(offers.offer, characters=[squad[3]])
    join(campaign, eve)
    assert "In place of Dot" in gm.get(afield.url("play:table")).text
    fields = {"character": eve.pk, "recount": "on"}
    assert gm.post(afield.url("play:join"), fields | {"instead_of": squad[0].pk}).status_code == 409
    gm.post(afield.url("play:join"), fields | {"instead_of": squad[3].pk})
    assert [one.name for one in campaign.characters.filter(status="squad")] == ["Ana", "Bob", "Cid", "Eve"]
    assert afield.mission.squad_size == 4


def test_a_player_who_was_handed_a_character_still_sees_the_one_that_they_made(afield, campaign, phones):
    make(campaign, "Kappou", status="reserve", seat=phones[0].seat)
    assert "Kappou" in phones[0].get(afield.url("play:phone")).text
    assert "Kappou" not in phones[1].get(afield.url("play:phone")).text


def test_a_closed_door_refuses_a_stranger_the_portraits_too(gm, game, campaign, eve):
    game.do(sheets.set_portrait, character=eve, jpeg=JPEG)
    address = f"{campaign.invitation_path}{eve.pk}.jpg"
    assert Client().get(address).content == JPEG
    gm.post(game.url("set_door"), {"closed": 1})
    assert Client().get(address).status_code == 404
