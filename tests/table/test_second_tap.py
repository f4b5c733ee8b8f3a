"""On a slow network, the answer to a first tap and its cookie never reach the phone: hence a new client for each."""

import pytest
from django.test import Client

from tests.support import fresh
from tests.table.test_joining import is_seated


def tap(path, key="this page's key", **fields):
    phone = Client()
    phone.post(path, {"key": key, **fields})
    return phone


@pytest.fixture
def used_link(phones):
    tap(phones[0].seat.return_path)
    return phones[0].seat.return_path


def test_a_second_tap_gives_the_seat_back_too(game, used_link):
    assert is_seated(tap(used_link), game)


@pytest.mark.parametrize("key", ["another page's key", ""])
def test_the_used_link_gives_nobody_else_a_seat(game, used_link, key):
    assert not is_seated(tap(used_link, key), game)


def test_a_late_tap_does_not_take_the_seat_from_its_next_phone(game, phones, used_link):
    next_phone = tap(fresh(phones[0].seat).return_path)
    assert not is_seated(tap(used_link), game)
    assert is_seated(next_phone, game)


@pytest.mark.parametrize("route", ["renew_seat", "remove_seat"])
def test_a_phone_that_the_gm_shut_out_cannot_tap_its_way_back(gm, game, phones, used_link, route):
    gm.post(game.url(route, phones[0].seat.pk))
    assert not is_seated(tap(used_link), game)


def test_nor_can_it_send_its_joining_form_again(gm, game, campaign):
    tap(campaign.invitation_path, name="Zoé")
    gm.post(game.url("renew_seat", campaign.seats.get().pk))
    assert not is_seated(tap(campaign.invitation_path, name="Zoé"), game)
