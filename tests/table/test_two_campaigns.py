"""A phone that is seated in two campaigns goes back to the right one."""

from datetime import timedelta

import pytest
from django.utils import timezone

from campaigns.models import Campaign
from sessions.moves import missions
from tests.support import Game, make


@pytest.fixture
def later(owner, phones):
    """The campaign that Ana's phone joined last."""
    campaign = Campaign.objects.create(owner=owner, name="Sundays")
    phones[0].post(campaign.invitation_path, {"name": "Ann"})
    make(campaign, seat=campaign.seats.get())
    return Game(campaign)


def assert_goes_to(phone, game):
    assert phone.get("/").url == game.url("play:phone")
    assert game.url("play:phone") in phone.get("/summons/").text


def test_with_nothing_going_on_it_is_the_table_last_opened(game, phones, later):
    assert_goes_to(phones[0], later)
    phones[0].get(game.url("play:phone"))
    assert_goes_to(phones[0], game)


def test_a_session_under_way_comes_first(afield, phones, later):
    assert_goes_to(phones[0], afield)


def test_of_two_sessions_the_one_that_calls_comes_first(afield, phones, later):
    later.do(missions.start)
    assert_goes_to(phones[0], later)
    afield.throw(call=True)
    assert_goes_to(phones[0], afield)


def test_a_call_left_open_last_week_does_not_count(afield, phones, later):
    afield.throw(call=True)
    afield.campaign.entries.update(time=timezone.now() - timedelta(days=7))
    assert_goes_to(phones[0], later)


def test_an_archived_campaign_comes_last(game, phones, later):
    Campaign.objects.filter(pk=later.campaign.pk).update(is_archived=True)
    assert_goes_to(phones[0], game)


def test_a_removed_seat_comes_last(gm, game, phones, later):
    gm.post(later.url("remove_seat", later.campaign.seats.get().pk))
    assert_goes_to(phones[0], game)
