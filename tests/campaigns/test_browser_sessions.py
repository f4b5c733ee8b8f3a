from datetime import timedelta

import pytest
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore as FirstReleasesStore
from django.contrib.sessions.models import Session
from django.db.models import F
from django.test import Client
from django.urls import reverse

from campaigns.models import User
from tests.support import upload
from tests.table.test_joining import is_seated
from tests.tetro.support import SAMPLE

PASSWORD = "a long password"


def is_logged_in(browser):
    return browser.get("/accounts/me/").status_code == 200


def log_in(browser, name):
    User.objects.create_user(name, password=PASSWORD)
    browser.post("/accounts/login/", {"username": name, "password": PASSWORD})


def change_password_elsewhere(_browser):
    user = User.objects.get(username="guest")
    user.set_password("another password")
    user.save()


@pytest.fixture
def browser(phones):
    """Seated at somebody else's table, and logged in."""
    log_in(phones[0], "guest")
    return phones[0]


ENDINGS = {
    "logging out": lambda browser: browser.post("/accounts/logout/"),
    "deleting the account": lambda browser: browser.post("/accounts/me/delete/", {"password": PASSWORD}),
    "a new password": change_password_elsewhere,
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_seat_outlasts_a_log_in(browser, game, ending):
    ENDINGS[ending](browser)
    assert not is_logged_in(browser)
    assert is_seated(browser, game)


def test_a_seat_outlasts_a_change_of_account(browser, game):
    log_in(browser, "another")
    assert is_seated(browser, game)


def test_logging_out_keeps_the_deck_and_the_game_of_tetro(browser):
    browser.post(reverse("tetro:load_deck"), upload(SAMPLE.read_bytes()))
    game_path = browser.post(reverse("tetro:home"), {"recovery": "none"}).url
    browser.post("/accounts/logout/")
    assert "Sœur Cunégonde" in browser.get(reverse("tetro:deck")).text
    assert game_path in browser.get(reverse("tetro:home")).text


def test_the_cookie_from_before_logging_out_opens_nothing(browser, game):
    copy = Client()
    copy.cookies[settings.SESSION_COOKIE_NAME] = browser.session.session_key
    browser.post("/accounts/logout/")
    assert not is_logged_in(copy)
    assert not is_seated(copy, game)


def wait(days):
    Session.objects.update(expire_date=F("expire_date") - timedelta(days=days))


def test_a_seat_and_a_log_in_last_as_long_as_they_are_used(browser, game):
    for _visit in range(3):
        wait(days=80)
        cookie = browser.get(game.url("play:phone")).cookies[settings.SESSION_COOKIE_NAME]
        assert cookie["max-age"] == settings.SESSION_COOKIE_AGE
    assert is_seated(browser, game)
    assert is_logged_in(browser)


def test_an_unused_seat_expires(browser, game):
    wait(days=91)
    assert not is_seated(browser, game)


def test_a_session_is_not_written_twice_in_a_day(browser, game):
    wait(days=2)
    browser.get(game.url("play:phone"))
    assert settings.SESSION_COOKIE_NAME not in browser.get(game.url("play:phone")).cookies


def test_a_session_stored_by_the_first_release_still_holds_its_seat(client, game, phones):
    stored = FirstReleasesStore()
    stored["seat_keys"] = [phones[0].seat.key]
    stored.save()
    client.cookies[settings.SESSION_COOKIE_NAME] = stored.session_key
    assert is_seated(client, game)
