"""What a stream sends, and what it costs."""

import re
from random import Random

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from campaigns.access import Role, Viewer
from core import regions
from core.keys import KEYS_MARK
from core.live import _Listener
from core.phones import Vantage
from sessions.moves import health, missions, notes, pools, recruits, roster
from table import live
from table.live import Page, Pages, Wanted
from tests.sessions.random_play import Chooser
from tests.support import give, make
from tests.table.listening import Browser, as_gm, as_screen, as_seat


class Streams:
    def __init__(self, *tickets):
        self.listeners = {ticket: _Listener(ticket) for ticket in tickets}

    def push(self):
        for ticket, page in live.render(list(self.listeners)):
            self.listeners[ticket].offer(page, 1_800_000_000_000_000)

    def messages(self):
        self.push()
        return {ticket: listener.next_message() for ticket, listener in self.listeners.items()}


def main_of(response):
    main = re.search(r"<main[^>]*>(.*)</main>", response.text, re.DOTALL)[1].strip()
    return re.sub(r'<input type="hidden" name="csrfmiddlewaretoken"[^>]*><input[^>]*>', KEYS_MARK, main)


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2))])
def test_the_regions_received_always_add_up_to_a_fresh_page(gm, afield, campaign, phones, squad, seed):
    source, ana, seat = Random(seed), squad[0], phones[0].seat
    give(ana)
    vantage = Vantage("http://testserver")
    pages = {
        as_gm(gm, campaign): (gm, afield.url("play:table")),
        as_gm(gm, campaign, Page.SHEET, character=ana.pk): (gm, ana.get_absolute_url()),
        as_gm(gm, campaign, Page.PEOPLE, vantage=vantage): (gm, afield.url("people")),
        as_seat(seat, language="fr"): (phones[0], afield.url("play:phone")),
        as_seat(seat, Page.SHEET, character=ana.pk): (phones[0], ana.get_absolute_url()),
        as_screen(campaign): (Client(), campaign.screen_path),
    }
    streams, browsers, made = Streams(*pages), {ticket: Browser() for ticket in pages}, 0
    while made < 40:
        function, arguments = Chooser(campaign, source).choose()
        try:
            afield.do(function, source, **arguments)
        except ValidationError:
            continue
        made += 1
        streams.push()
        if made % 4 == 0:
            regions._render.cache_clear()  # Or a region that shows more than its values would agree with itself.
        for ticket in source.sample(list(pages), 2):  # The others are slow readers, and skip this one.
            browsers[ticket].receive(streams.listeners[ticket].next_message())
            client, url = pages[ticket]
            assert browsers[ticket].main == main_of(client.get(url, headers={"Accept-Language": ticket.language}))
            assert browsers[ticket].regions.keys() == streams.listeners[ticket].sent.keys()


@pytest.fixture
def crowded(afield, campaign, phones, squad):
    """Six with an item each, and more entries than a page shows."""
    for character in [*squad, make(campaign, "Éloïse d'Œuf-Pourri"), make(campaign, "Fay")]:
        give(character)
    afield.do(pools.resize, size=24)
    for _roll in range(25):
        afield.roll(*squad[:2], faces="333333")
    return afield


MOMENTS = {
    "after a roll": lambda game: None,
    "after a rest": lambda game: (game.roll(faces="1" * 18), game.do(pools.rest)),
    "with dice on the table": lambda game: game.throw(),
    "during a call": lambda game: game.throw(call=True),
    "after a lost round": lambda game: (
        game.guards(6, 4),
        game.round(faces="3" * 18, npc_faces="6" * 24),
        game.settle(),
    ),
}


@pytest.mark.parametrize("moment", MOMENTS)
def test_one_lost_health_point_costs_a_phone_3_kb_and_the_gm_6(gm, crowded, campaign, phones, squad, moment):
    MOMENTS[moment](crowded)
    ana, seats = squad[0], [phone.seat for phone in phones]
    limits = {as_seat(seat, language="fr"): 3000 for seat in seats}
    limits[as_seat(seats[0], Page.SHEET, "fr", character=ana.pk)] = 3000
    limits[as_gm(gm, campaign, language="fr")] = 6000
    streams = Streams(*limits)
    streams.messages()
    for track in ["social"] * 2 + ["physical"] * 4:  # Down to the last point of each.
        crowded.do(health.adjust, character=ana, track=track, points=-1)
        sizes = {ticket: len(message) for ticket, message in streams.messages().items()}
        assert [(ticket.wanted.page, size) for ticket, size in sizes.items() if not 300 < size <= limits[ticket]] == []


def test_a_secret_move_sends_a_player_no_region(afield, phones):
    streams = Streams(ticket := as_seat(phones[0].seat))
    streams.messages()
    afield.do(notes.note, text="Hush", secret=True)
    assert streams.messages()[ticket].endswith(b"data: \n\n")


def count(work):
    with CaptureQueriesContext(connection) as queries:
        work()
    return len([query for query in queries if not re.match("(RELEASE )?SAVEPOINT|SELECT pg_notify", query["sql"])])


def test_the_queries_of_a_write_a_page_and_a_push_are_pinned(gm, afield, campaign, phones, squad):
    def counts():
        tickets = [as_gm(gm, campaign), as_screen(campaign), *map(as_seat, campaign.seats.all())]
        tickets += [as_seat(phones[0].seat, Page.SHEET, character=one.pk) for one in campaign.characters.all()]
        wound = {"character": squad[0].pk, "track": "physical", "points": -1}
        found = {
            "throw": count(
                lambda: gm.post(
                    afield.url("play:throw"), {"characteristic": "agility", "threshold": 9, "key": len(tickets)}
                )
            ),
            "GM's page": count(lambda: gm.get(afield.url("play:table"))),
            "phone's page": count(lambda: phones[0].get(afield.url("play:phone"))),
            "push": count(lambda: list(live.render(tickets))),
        }
        step = {"action": afield.action.pk, "step": afield.action.step, "key": "a"}
        found["settle"] = count(lambda: gm.post(afield.url("play:settle"), step))
        return found | {"wound": count(lambda: gm.post(afield.url("play:health"), wound | {"key": len(tickets)}))}

    def grow(names):
        for name in names:
            give(character := make(campaign, name))
            afield.do(roster.seat, character=character, seat=campaign.seats.create(name=name))
            afield.request(afield.kill(make(campaign, f"Late {name}")))
            afield.do(recruits.roll_reserve, number=1)
            afield.guards(1)
            for _note in range(5):
                afield.do(notes.note, text=name)

    pinned = {"throw": 14, "settle": 16, "wound": 14, "GM's page": 20, "phone's page": 20, "push": 21}
    grow("E")
    assert counts() == pinned
    grow("FGHIJ")
    assert counts() == pinned


@pytest.mark.parametrize("moment", [*MOMENTS, "between sessions", "in the Realms"])
def test_a_live_pages_templates_run_no_query(gm, afield, campaign, phones, squad, django_assert_num_queries, moment):
    give(squad[0])
    afield.request(afield.kill(squad[3]))
    for name in "EFG":
        make(campaign, name)
    afield.do(pools.resize, size=24)
    more = {
        "between sessions": lambda game: game.do(missions.close_session),
        "in the Realms": lambda game: game.do(missions.end, outcome="success"),
    }
    (MOMENTS | more)[moment](afield)
    campaign.refresh_from_db()
    viewers = [
        Viewer(campaign, Role.OWNER),
        Viewer(campaign, Role.PLAYER, phones[0].seat),
        Viewer(campaign, Role.SCREEN),
    ]
    wanted = [Wanted(page, character=one.pk) for page in Page for one in (squad[0], squad[3])]
    pages = Pages(campaign, wanted)
    regions._render.cache_clear()
    with django_assert_num_queries(0):
        shown = {one.page for one in wanted for viewer in viewers if regions.render(*pages.roots(viewer, one))}
    assert shown == set(Page)
