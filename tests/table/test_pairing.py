"""The code that pairs the room's screen, and the invitation on that screen."""

import re
from datetime import timedelta

import pytest
from django.core.cache import caches
from django.test import Client
from django.utils import timezone

from campaigns.models import ScreenCode, screen_code
from tests.support import fresh
from tests.table.listening import as_screen, as_seat, pushed

WRONG = "wrong, used or too old"


@pytest.fixture
def new_code(gm, game):
    """As the Players page shows it, with its space."""
    return lambda: re.search(r'id="screen-code">(.*?)<', gm.post(game.url("issue_screen_code"), follow=True).text)[1]


def typed(code, television=None, **more):
    return (television or Client()).post("/tv/", {"code": code}, **more)


def other_than(code):
    return "000000" if code != "000 000" else "111111"


def test_a_code_leads_to_the_screen_once(new_code, campaign):
    code = new_code()
    assert typed(code).url == campaign.screen_path
    assert WRONG in typed(code).text


def test_a_code_is_too_old_after_ten_minutes(new_code, gm, game, monkeypatch):
    code, later = new_code(), timezone.now() + timedelta(minutes=10, seconds=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert WRONG in typed(code).text
    assert code not in gm.get(game.url("people")).text


def test_a_new_code_replaces_the_last(new_code):
    new_code()
    code = new_code()
    assert ScreenCode.objects.get().digits == code.replace(" ", "")


@pytest.mark.parametrize("code", ["12345", "1234567", "abcdef", "١٢٣٤٥٦"])
def test_what_is_no_code_is_told_so_and_stays_in_the_field(db, code):
    page = typed(code).text
    assert "A code has 6 digits." in page
    assert f'value="{code}"' in page


def test_an_address_that_keeps_guessing_is_refused_even_the_right_code(new_code, monkeypatch):
    monkeypatch.setattr("core.limits.time.time", lambda: 1_800_000_000)
    code = new_code()
    for _guess in range(15):
        assert typed(other_than(code)).status_code == 200
    assert typed(code).status_code == 429
    assert typed(code, REMOTE_ADDR="192.0.2.1").status_code == 302


def test_wrong_guesses_wear_a_code_out_whichever_process_takes_them(new_code, monkeypatch):
    monkeypatch.setattr(screen_code, "MAX_MISSES", 3)
    code = new_code()
    for _guess in range(3):
        caches["limits"].clear()  # All that a process keeps to itself.
        typed(other_than(code))
    assert WRONG in typed(code).text


def test_a_television_finds_its_way_back_until_the_link_is_renewed(new_code, gm, game, campaign):
    typed(new_code(), television := Client())
    assert campaign.screen_path in television.get("/tv/").text
    gm.post(game.url("renew_screen"))
    assert "/screen/" not in television.get("/tv/").text


def test_renewing_the_link_voids_a_code_that_is_still_about(new_code, gm, game):
    code = new_code()
    gm.post(game.url("renew_screen"))
    assert WRONG in typed(code).text


def on_the_screen(campaign):
    return Client().get(campaign.screen_path).text + "".join(pushed(as_screen(campaign)).values())


@pytest.fixture
def inviting(gm, game):
    gm.post(game.url("show_invitation"), {"show": 1})


def test_the_screen_shows_the_invitation_only_while_the_gm_asks(gm, game, campaign):
    assert "/join/" not in on_the_screen(campaign)
    gm.post(game.url("show_invitation"), {"show": 1})
    assert f"http://testserver{campaign.invitation_path}" in on_the_screen(campaign)
    gm.post(game.url("show_invitation"))
    assert "/join/" not in on_the_screen(campaign)


def test_phones_are_not_sent_it(inviting, phones):
    assert "/join/" not in "".join(pushed(as_seat(phones[0].seat)).values())


def test_closing_the_door_takes_it_off_and_opening_does_not_put_it_back(inviting, gm, game, campaign):
    gm.post(game.url("set_door"), {"closed": 1})
    assert "/join/" not in on_the_screen(campaign)
    assert "The door is closed" in gm.post(game.url("show_invitation"), {"show": 1}).text
    gm.post(game.url("set_door"))
    assert "/join/" not in on_the_screen(campaign)


def test_a_removed_player_does_not_get_the_new_one_from_the_screen(inviting, gm, game, campaign, phones):
    gm.post(game.url("remove_seat", phones[0].seat.pk))
    assert "/join/" not in on_the_screen(campaign)
    gm.post(game.url("show_invitation"), {"show": 1})
    assert fresh(campaign).invitation_path in on_the_screen(campaign)
