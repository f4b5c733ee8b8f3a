"""“See as a player” follows the links of its own tab, and no other."""

import re

import pytest

from campaigns.models import Campaign
from sessions.moves import notes
from tests.support import fresh, give, text_of

BANNER = "You are seeing what"


@pytest.fixture
def secret(afield):
    afield.do(notes.note, text="Hush", secret=True)


def follow(client, url, coming_from):
    return client.get(url, headers={"Referer": f"http://testserver{coming_from}"}, follow=True)


@pytest.mark.parametrize("page", ["play:log", "play:jsonl", "play:md", "play:table", "campaign"])
def test_the_next_page_is_a_players_too(gm, afield, secret, page):
    assert "Hush" not in text_of(follow(gm, afield.url(page), afield.url("play:phone")))


def test_the_preview_goes_on_from_page_to_page_as_the_same_seat(gm, afield, phones, secret):
    loot = follow(gm, afield.url("play:loot"), f"{afield.url('play:phone')}?seat={phones[1].seat.pk}")
    log = follow(gm, afield.url("play:log") + "?q=hush", loot.redirect_chain[-1][0])
    assert log.context["entries"] == []
    table = follow(gm, afield.url("play:phone"), log.redirect_chain[-1][0])
    assert f"{BANNER} Seat Bob sees." in table.text


def test_its_address_alone_keeps_it_a_preview(gm, afield, secret):
    page = gm.get(afield.url("play:log"), {"as": 0}).text
    assert BANNER in page
    assert "Hush" not in page


def test_another_tab_is_still_the_gms(gm, afield, secret):
    follow(gm, afield.url("play:log"), afield.url("play:phone"))
    assert "Hush" in follow(gm, afield.url("play:log"), afield.url("play:table")).text


def test_the_way_back_leads_to_the_gms_pages(gm, afield, secret):
    preview = afield.url("play:log") + "?as=0"
    way_back = re.search(r'href="([^"]+)">Back to the GM', gm.get(preview).text)[1]
    assert BANNER not in follow(gm, way_back, preview).text
    assert "Hush" in follow(gm, afield.url("play:log"), way_back).text


def test_a_preview_of_another_campaign_changes_nothing(gm, afield, secret):
    assert "Hush" in follow(gm, afield.url("play:log"), "/c/other/play/?as=0").text


def test_a_seat_of_another_campaign_cannot_be_previewed(gm, afield):
    stranger = Campaign.objects.create(name="Fridays").seats.create(name="Zoe")
    page = gm.get(afield.url("play:log"), {"as": stranger.pk}).text
    assert BANNER in page
    assert "Zoe" not in page


def test_a_sheet_that_players_cannot_open_is_not_found_and_has_the_way_back(gm, afield):
    response = follow(gm, afield.guards()[0].get_absolute_url(), afield.url("play:phone"))
    assert response.status_code == 404
    assert BANNER in response.text


def test_a_player_cannot_preview_another(afield, phones):
    afield.do(lambda move: move.log(notes.Note(text="Psst"), secret=True, seat_ids=[phones[1].seat.pk]))
    assert "Psst" not in phones[0].get(afield.url("play:log"), {"as": phones[1].seat.pk}).text


def test_a_tap_in_a_preview_has_the_players_rights_and_the_gms_name(gm, afield, phones, squad):
    preview = {"Referer": f"http://testserver{squad[0].get_absolute_url()}?as={phones[0].seat.pk}"}
    own, other = give(squad[0]), give(squad[1])
    assert gm.post(afield.url("play:hand-item"), {"item": other.pk}, headers=preview).status_code == 403
    gm.post(afield.url("play:hand-item"), {"item": own.pk}, headers=preview)
    assert fresh(own).carrier is None
    assert gm.get(afield.url("play:log")).context["entries"][0].author == "owner"


@pytest.mark.parametrize("referer", ["http://[", "http://testserver/c/thursdays/log/?as=" + "9" * 40])
def test_an_odd_referer_breaks_nothing(gm, afield, referer):
    assert gm.get(afield.url("play:log"), headers={"Referer": referer}, follow=True).status_code == 200
