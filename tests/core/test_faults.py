"""Things that break around the app. Each gives a clear message, loses nothing, and passes without a restart."""

import contextlib
import logging
import os
import signal
import sqlite3
from collections import defaultdict

import pytest
from django.db import connection
from django.urls import reverse

from core import limits, live, pdf
from core.logs import WithoutTokens
from sessions.models import Entry
from tetro import play as tetro

only_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="the embedded database")


def check_recovery(gm, game, fault, repair):
    note = (game.url("play:note"), {"text": "é" * 2000, "key": "a"})
    response = gm.post(*note)
    assert (response.status_code, fault in response.text, Entry.objects.count()) == (503, True, 1)
    repair()
    assert (gm.post(*note).status_code, Entry.objects.count()) == (303, 2)


@only_sqlite
@pytest.mark.django_db(transaction=True)
def test_a_full_disk(gm, afield):
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute(
            "PRAGMA max_page_count = 1"
        )  # SQLite takes it as the present size, and then reports a full disk.
    check_recovery(gm, afield, "disk is full", connection.close)


@only_sqlite
@pytest.mark.django_db(transaction=True)
def test_a_locked_database(gm, afield):
    connection.cursor().execute("PRAGMA busy_timeout = 50")
    with contextlib.closing(sqlite3.connect(connection.settings_dict["NAME"])) as other:
        other.execute("BEGIN IMMEDIATE")
        assert gm.get(afield.url("play:table")).status_code == 200
        check_recovery(gm, afield, "database is busy", other.rollback)
    connection.close()


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="needs SIGSTOP")
def test_a_pdf_worker_that_hangs_is_killed_and_replaced(gm, game, monkeypatch):
    pdf.printer.warm_up()
    os.kill(pdf.printer._worker.pid, signal.SIGSTOP)
    with monkeypatch.context() as patch:
        patch.setattr(pdf.printer, "silence", 0.2)
        assert gm.get(game.url("characters:blank_pdf")).url.endswith("?html=")
    assert gm.get(game.url("characters:blank_pdf")).content.startswith(b"%PDF")


@pytest.fixture
def one_window(monkeypatch):
    monkeypatch.setattr(limits, "time", type("Clock", (), {"time": staticmethod(lambda: 0)}))


def test_guessing_a_password_is_slowed_down_for_that_account_alone(client, owner, one_window):
    def log_in(name, password):
        return client.post("/accounts/login/", {"username": name, "password": password}).status_code

    assert {log_in("owner", "a long password") for _each in range(12)} == {302}
    assert [log_in("owner", "wrong") for _each in range(11)][-2:] == [200, 429]
    assert (log_in("owner", "a long password"), log_in("other", "wrong")) == (429, 200)


@pytest.mark.parametrize("name", ["JOINS", "WRITES", "PRINTS"])
def test_each_limit_refuses_with_a_delay(gm, game, campaign, monkeypatch, one_window, name):
    monkeypatch.setattr(limits, name, limits.Limit(name, 1, 60))
    requests = {
        "JOINS": lambda: type(gm)().post(campaign.invitation_path, {"name": "A"}),
        "WRITES": lambda: gm.post(game.url("play:note"), {"text": "A"}),
        "PRINTS": lambda: gm.get(game.url("characters:blank_pdf")),
    }
    assert [requests[name]().get("Retry-After") for _twice in range(2)] == [None, "60"]


def test_open_streams_are_limited(gm, game, monkeypatch):
    monkeypatch.setattr(limits, "STREAMS", live.hub.streams)
    assert gm.get(game.url("play:stream")).status_code == 429


def test_logs_hold_no_token(campaign, phones):
    troll = tetro.start(device="x", recovery="none", gentle=False)
    tokens = {campaign.invitation_path: campaign.invitation_token, campaign.screen_path: campaign.screen_token}
    tokens |= {
        phones[0].seat.return_path: phones[0].seat.return_token,
        reverse("tetro:game", args=[troll.token]): troll.token,
    }
    for path, token in tokens.items():
        assert token not in WithoutTokens().format(
            logging.makeLogRecord({"msg": "Internal Server Error: %s", "args": (path,)})
        )


@pytest.mark.skipif(connection.vendor != "postgresql", reason="only its connections come from a pool")
@pytest.mark.django_db(transaction=True)
def test_no_connection_is_held_at_the_printer(gm, game, monkeypatch):
    held = []

    def render(html, progress):
        held.append(connection.connection)
        return pdf.Printed(b"%PDF", defaultdict(int))

    monkeypatch.setattr(pdf.printer, "render", render)
    assert gm.get(game.url("characters:blank_pdf")).content == b"%PDF"
    assert held == [None]
