import pytest
from django.test import Client

from campaigns.models import User
from core import network
from tests.support import fresh


def is_seated(client, game):
    return client.get(game.url("play:phone")).status_code == 200


def test_a_name_is_all_it_takes(client, game, campaign):
    assert "<h2>Seat 1</h2>" in client.post(campaign.invitation_path, {"name": "Seat 1"}, follow=True).text
    assert (User.objects.count(), client.get("/").url) == (1, game.url("play:phone"))


def test_opening_a_link_changes_nothing(client, game, campaign, phones):
    seat = phones[0].seat
    for path in (campaign.invitation_path, seat.return_path):
        assert (client.get(path).status_code, client.head(path).status_code) == (200, 200)
    assert (campaign.seats.count(), fresh(seat).key, is_seated(client, game)) == (2, seat.key, False)


def test_a_double_tap_takes_one_seat_and_a_taken_name_none(campaign):
    assert [Client().post(campaign.invitation_path, {"name": "Zoé", "key": key}).status_code for key in "aa"] == [
        302,
        302,
    ]
    assert "That name is taken" in Client().post(campaign.invitation_path, {"name": "ZOÉ", "key": "b"}).text
    assert campaign.seats.count() == 1


def test_renewing_the_invitation_keeps_the_seats(gm, game, campaign, phones):
    gm.post(game.url("renew_invitation"))
    assert Client().post(campaign.invitation_path, {"name": "Late"}).status_code == 404
    assert is_seated(phones[0], game)
    assert len(fresh(campaign).invitation_token) >= 32


def test_a_return_link_moves_the_seat_once(game, phones):
    path, new_phone = phones[0].seat.return_path, Client()
    assert '<span class="title">Ana</span>' in new_phone.post(path, follow=True).text
    assert (is_seated(phones[0], game), Client().post(path).status_code) == (False, 404)


def test_a_removed_seat_is_shut_out_and_its_character_stays(gm, game, phones, squad):
    gm.post(game.url("remove_seat", phones[0].seat.pk))
    assert not is_seated(phones[0], game)
    assert Client().post(fresh(phones[0].seat).return_path).status_code == 404
    assert fresh(squad[0]).status == "squad"


def test_renewing_the_screens_link_voids_the_old_one(gm, game, campaign):
    gm.post(game.url("renew_screen"))
    assert [Client().get(one.screen_path).status_code for one in (campaign, fresh(campaign))] == [404, 200]


def test_a_co_gm_is_added_then_given_the_campaign(gm, game, campaign, owner):
    friend, their_browser = User.objects.create(username="Friend"), Client()
    their_browser.force_login(friend)
    assert "No other GM has an account called “x”" in gm.post(game.url("add_co_gm"), {"username": "x"}).text
    gm.post(game.url("add_co_gm"), {"username": "friend"})
    assert campaign.name in their_browser.get("/").text
    gm.post(game.url("change_co_gm", friend.pk), {"hand_over": 1})
    assert (fresh(campaign).owner, list(campaign.co_gms.all())) == (friend, [owner])


@pytest.mark.parametrize(
    ("lan", "expected"), [(True, "http://192.168.1.7:80/join/"), (False, "Phones cannot join yet")]
)
def test_the_invitation_shows_an_address_that_phones_can_reach(gm, game, settings, monkeypatch, lan, expected):
    settings.LAN = lan
    monkeypatch.setattr(network, "lan_addresses", lambda: ["192.168.1.7"])
    page = gm.get(game.url("people"), headers={"Host": "localhost"}).text
    assert expected in page
    assert 'class="qr"' in page
