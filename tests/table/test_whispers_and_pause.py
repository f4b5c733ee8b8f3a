"""What a player says without saying it aloud."""

import logging
from datetime import timedelta

from django.contrib.sessions.models import Session as LogIn
from django.core.cache import caches
from django.db import connection, transaction
from django.test import Client
from django.utils import timezone

from story.moves import whispers
from table.live import Page
from tests.support import fresh
from tests.table.listening import as_screen, as_seat, pushed

CARD = "Somebody asks for a pause"


def test_a_whisper_waits_on_its_phone_until_its_answer_takes_its_place(gm, afield, phones):
    def page():
        return phones[0].get(afield.url("play:phone")).text

    phones[0].post(afield.url("play:whisper"), {"text": "I pocket it"})
    assert "<q>I pocket it</q>" in page()
    gm.post(afield.url("play:whisper"), {"text": "It bites", "seat": phones[0].seat.pk})
    assert "<q>I pocket it</q>" not in page()
    assert "<q>It bites</q>" in page()
    phones[0].post(afield.url("play:put-away-whispers"))
    assert "<q>It bites</q>" not in page()


def test_only_that_players_other_pages_say_that_the_gm_has_whispered(afield, phones):
    afield.do(whispers.whisper, text="It bites", seat=phones[0].seat)
    assert "whispered to you" in phones[0].get("/summons/").text
    assert "whispered to you" not in phones[1].get("/summons/").text


def test_the_pause_card_is_on_every_screen_until_the_gm_lowers_it(gm, afield, campaign, phones, squad):
    seat = phones[1].seat
    tickets = [as_screen(campaign), as_seat(seat), as_seat(seat, Page.SUMMONS), as_seat(seat, Page.SUMMONS_AWAY)]
    tickets.append(as_seat(seat, Page.SHEET, character=squad[0].pk))
    phones[0].post(afield.url("play:pause"))
    assert [CARD in page for page in pushed(*tickets).values()] == [True] * 5
    gm.post(afield.url("play:resume"))
    assert not any(CARD in page for page in pushed(*tickets).values())


def test_the_pause_button_is_on_a_players_other_pages_too(afield, phones, squad):
    for url in (afield.url("play:phone"), afield.url("play:log"), squad[0].get_absolute_url()):
        assert phones[0].get(url).text.count("Nobody will know who pressed it") == 1


def every_row():
    with connection.cursor() as cursor:
        for name in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{name}"')
            yield name, sorted(map(repr, cursor.fetchall()))


def test_nothing_that_the_server_keeps_or_sends_depends_on_who_raised_it(afield, campaign, phones, caplog, monkeypatch):
    monkeypatch.setattr("core.limits.time.time", lambda: 1_800_000_000)
    # Old enough for any other request to renew them.
    LogIn.objects.update(expire_date=timezone.now() + timedelta(days=30))
    caplog.set_level(logging.DEBUG)

    def after_a_tap_on(phone):
        caches["limits"].clear()
        caplog.clear()
        with transaction.atomic():
            phone.post(afield.url("play:pause"), {"key": str(phone.seat.pk)}, headers={"X-Live": "true"})
            assert fresh(campaign).is_paused
            kept = {"database": dict(every_row()), "limits": dict(caches["limits"]._cache), "log": caplog.messages}
            kept["pages"] = pushed(*(as_seat(one.seat) for one in phones))
            transaction.set_rollback(True)
        return kept

    assert after_a_tap_on(phones[0]) == after_a_tap_on(phones[1])


def test_somebody_with_no_seat_cannot_raise_it(afield, campaign, phones):
    phones[0].seat.remove()
    for client in (phones[0], Client()):
        client.post(afield.url("play:pause"))
    assert not fresh(campaign).is_paused
