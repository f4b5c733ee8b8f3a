"""Who gets in, who is shown out, and what the GM is told of those who wait."""

import pytest
from django.test import Client

from characters.models import Character
from table.live import Page
from tests.support import fresh, make
from tests.table.listening import as_seat, pushed

REMOVED = "The GM has removed your seat"


def knock(campaign, name="Zoé", phone=None):
    return (phone or Client()).post(campaign.invitation_path, {"name": name})


@pytest.fixture
def removed(gm, game, phones):
    gm.post(game.url("remove_seat", phones[0].seat.pk))
    return phones[0]


def test_a_removed_player_cannot_come_back_by_the_old_invitation(campaign, removed):
    assert knock(campaign, phone=removed).status_code == 404
    assert campaign.present_seats.count() == 1


def test_a_new_invitation_lets_them_back(game, campaign, removed):
    knock(fresh(campaign), phone=removed)
    assert removed.get(game.url("play:phone")).status_code == 200


def test_a_misspelt_name_is_corrected_on_the_seat_and_on_its_sheets(gm, game, squad, phones):
    url = game.url("rename_seat", phones[0].seat.pk)
    assert "Another player is called" in gm.post(url, {"name": "seat bob"}).text
    assert gm.post(url, {"name": " "}).status_code == 422
    gm.post(url, {"name": "Bruno"})
    assert fresh(phones[0].seat).name == "Bruno"
    assert [fresh(one).player for one in squad[:2]] == ["Bruno", "Seat Bob"]


def test_the_gm_can_keep_the_invitation(gm, game, campaign, phones):
    gm.post(game.url("remove_seat", phones[0].seat.pk), {"keep_invitation": "on"})
    assert fresh(campaign).invitation_token == campaign.invitation_token


def test_a_second_tap_on_remove_does_not_renew_it_again(gm, game, campaign, removed):
    token = fresh(campaign).invitation_token
    gm.post(game.url("remove_seat", removed.seat.pk))
    assert fresh(campaign).invitation_token == token


@pytest.mark.parametrize("page", ["play:phone", "play:log", "play:new_character"])
def test_a_removed_player_is_told_why(game, removed, page):
    response = removed.get(game.url(page))
    assert response.status_code == 403
    assert REMOVED in response.text


def test_they_are_told_on_the_home_page(removed):
    assert REMOVED in removed.get("/", follow=True).text


def test_they_are_told_when_they_tap_a_button(game, removed):
    refused = removed.post(game.url("play:buy"), headers={"HX-Request": "true"})
    assert REMOVED in refused.text
    assert refused["X-Refusal"] == "forbidden"


def test_their_open_table_is_closed_and_their_other_pages_say_why(removed):
    table, banner = as_seat(removed.seat), as_seat(removed.seat, Page.SUMMONS)
    pages = pushed(table, banner)
    assert table not in pages
    assert REMOVED in pages[banner]


def test_a_closed_door_seats_nobody_until_it_is_opened(gm, game, campaign):
    gm.post(game.url("set_door"), {"closed": 1})
    assert "The GM has closed the door" in Client().get(campaign.invitation_path).text
    assert knock(campaign).status_code == 403
    assert not campaign.seats.exists()
    gm.post(game.url("set_door"))
    assert knock(campaign).status_code == 302


def test_a_closed_door_keeps_the_seats_and_their_links(gm, game, campaign, phones):
    gm.post(game.url("set_door"), {"closed": 1})
    assert phones[0].get(campaign.invitation_path).url == game.url("play:phone")
    assert Client().post(phones[1].seat.return_path).url == game.url("play:phone")


def test_the_players_page_shows_no_invitation_at_a_closed_door(gm, game, campaign):
    gm.post(game.url("set_door"), {"closed": 1})
    page = gm.get(game.url("people")).text
    assert "Open the door" in page
    assert campaign.invitation_path not in page


def test_the_overlay_is_a_link(gm, game, campaign):
    assert f'{campaign.screen_path}?overlay"' in gm.get(game.url("people")).text


def stage(gm, game):
    return gm.get(game.url("play:table")).text


def test_the_gm_sees_a_new_seat_until_it_has_a_character(gm, afield, campaign, squad):
    knock(campaign)
    assert "Zoé has a seat and no character yet." in stage(gm, afield)
    gm.post(afield.url("play:seat"), {"character": squad[2].pk, "seat": campaign.seats.get().pk})
    assert "no character yet" not in stage(gm, afield)


def test_a_player_who_waits_for_a_reinforcement_is_not_a_new_seat(gm, afield, phones, squad):
    afield.kill(squad[0])
    assert "no character yet" not in stage(gm, afield)


def test_a_dismissed_seat_comes_back_with_its_character(gm, afield, campaign):
    knock(campaign)
    seat = campaign.seats.get()
    gm.post(afield.url("dismiss_seat", seat.pk))
    assert "no character yet" not in stage(gm, afield)
    make(campaign, status="reserve", seat=seat)
    assert "Zoé is waiting to join, with Zog." in stage(gm, afield)


def test_a_dismissed_offer_leaves_the_character_waiting(gm, afield, campaign):
    knock(campaign)
    seat = campaign.seats.get()
    zog = make(campaign, status="reserve", seat=seat)
    gm.post(afield.url("dismiss_seat", seat.pk), {"character": zog.pk})
    page = stage(gm, afield)
    assert "waiting to join" not in page
    assert "no character yet" not in page
    assert Character.objects.get(pk=zog.pk).status == "reserve"
