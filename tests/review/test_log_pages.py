"""The log's days, its filters, its links, and the replay."""

import re
from datetime import UTC, datetime

import pytest

from campaigns.access import Role, Viewer
from review import reader
from sessions.engine.move import Move
from sessions.moves import combat, health, missions, notes, preparation, roster
from tests.office.test_commands import run
from tests.review.test_previously import next_week, words
from tests.support import text_of


def at(game, day, hour, minute, function, **arguments):
    """In July 2026, UTC. Paris is two hours ahead."""
    with Move.begin(Viewer(game.campaign, Role.OWNER), now=datetime(2026, 7, day, hour, minute, tzinfo=UTC)) as move:
        return function(move, **arguments)


@pytest.fixture
def late(gm, game, squad):
    """In Paris, a session from 23:30 on 3 July to 00:40, and a note on 8 July."""
    at(game, 3, 21, 30, missions.start, title="Cheese")
    at(game, 3, 22, 40, missions.close_session)
    at(game, 8, 10, 0, notes.note, text="Bring crisps")
    gm.cookies["zone"] = "Europe/Paris"
    return game


def days_and_times(response):
    return re.findall(r"July \d|(?<=>)\d\d:\d\d", response.text)


def test_a_session_is_dated_by_its_start_and_each_change_of_day_is_marked(gm, late):
    page = gm.get(late.mission.sessions.get().get_absolute_url())
    assert days_and_times(page) == ["July 3", "23:30", "July 4", "00:40", "July 8", "12:00"]


def test_so_it_is_when_the_newest_come_first(gm, late):
    page = gm.get(late.url("play:log"))
    assert days_and_times(page) == ["July 3", "July 8", "12:00", "July 4", "00:40", "July 3", "23:30"]


def test_days_are_marked_between_missions_too(gm, game):
    at(game, 3, 10, 0, notes.note, text="One")
    at(game, 8, 11, 0, notes.note, text="Two")
    assert days_and_times(gm.get(game.url("play:log"))) == ["July 8", "11:00", "July 3", "10:00"]


def test_the_markdown_has_the_same_days_and_says_its_zone(gm, late):
    text = text_of(gm.get(late.url("play:md"), {"q": "crisps"}))
    assert re.findall(r"^#{2,} .*|^- \S+", text, re.MULTILINE) == [
        "## Cheese · Session 1 (2026-07-03)",
        "### 2026-07-08 (UTC+02:00)",
        "- 12:00",
    ]


@pytest.mark.parametrize("zone", ["Europe/Paris", "CET-1CEST,M3.5.0,M10.5.0/3"])
def test_commands_use_the_machines_zone_except_in_files_for_programs(late, settings, zone):
    settings.MACHINE_TZ = zone
    assert "### 2026-07-04 (UTC+02:00)\n\n- 00:40" in run("export_log", "thursdays", "--format", "md")
    assert "2026-07-03T22:40:00+00:00" in run("export_log", "thursdays", "--format", "csv")
    assert "2026-07-03T22:40:00+00:00" in run("export_log", "thursdays")


@pytest.mark.slow
def test_the_installed_command_reads_the_zone_before_django_replaces_it(install):
    site = install(TZ="Asia/Kolkata")
    site.run("demo", "--rolls", "5")
    assert "(UTC+05:30)" in site.run("export_log", "demo", "--format", "md").stdout


def test_a_search_keeps_its_filters_in_sight_and_offers_to_drop_them(gm, afield):
    afield.do(notes.note, text="Bring crisps")
    page = gm.get(afield.url("play:log"), {"q": "crisps", "kind": "death", "mission": afield.mission.pk}).text
    assert "<details open>" in page
    assert "Filters Cheese · Deaths" in words(page)
    assert "The archives hold nothing" not in page
    wider = re.search(r'href="([^"]*)">\s*Search the whole log', page)[1]
    assert len(gm.get(wider).context["entries"]) == 1


def test_a_search_with_no_filter_may_say_that_there_is_nothing(gm, afield):
    assert "The archives hold nothing" in gm.get(afield.url("play:log"), {"q": "crisps"}).text


def test_a_filter_that_names_nothing_is_refused_in_words(gm, afield):
    assert 'class="faults"' in gm.get(afield.url("play:log"), {"q": "a", "mission": "999"}).text


@pytest.mark.parametrize(("order", "expected"), [("newest", [[6, 5], [8, 7]]), ("oldest", [[2, 3], [1, 2]])])
def test_a_page_in_the_middle_leads_back_to_the_first(gm, afield, monkeypatch, order, expected):
    monkeypatch.setattr(reader, "PAGE", 2)
    for _each in range(7):
        afield.do(notes.note, text="Hm")
    session = afield.mission.sessions.get()
    middle = afield.url("play:entry", 4) if order == "newest" else f"{session.get_absolute_url()}?from=4"
    page, seen = gm.get(middle, follow=True), []
    while link := re.search(r'rel="prev" href="([^"]*)"', page.text):
        page = gm.get(page.request["PATH_INFO"] + link[1].replace("&amp;", "&"))
        seen.append([line.sequence for line in page.context["entries"]])
    assert seen == expected


def test_a_player_reaches_every_debrief_from_the_log_and_no_draft(afield, phones):
    first = afield.mission
    afield.do(missions.end, outcome="success")
    afield.do(missions.start, title="Pond")
    afield.do(preparation.draft, title="Ambush")
    assert afield.url("play:missions") in phones[0].get(afield.url("play:log")).text
    page = phones[0].get(afield.url("play:missions")).text
    assert first.get_absolute_url() in page
    assert "Ambush" not in page


@pytest.fixture
def fought(afield, squad):
    """Session 2 opens on a fight with two guards. One is hurt, the other falls, and is shredded after the fight."""
    hurt, fallen = afield.guards()
    next_week(afield)
    afield.do(health.adjust, character=hurt, track="physical", points=-1)
    afield.do(combat.put_out, npc=fallen)
    afield.do(combat.end)
    afield.do(roster.remove, character=fallen)
    return afield


def replayed_npcs(client, game, step):
    page = client.get(game.url("play:replay", game.mission.sessions.last().pk), {"step": step}).text
    found = re.search(r'<section id="fight".*?</section>', page, re.DOTALL)
    return found and words(found[0])


def test_the_replay_shows_the_npcs_as_they_stood(gm, fought):
    assert "Pot 8" in replayed_npcs(gm, fought, 1)
    assert "Guard 1 Physical health 4/4 Guard 2 Physical health 4/4" in replayed_npcs(gm, fought, 1)
    assert "Guard 1 Physical health 3/4 Guard 2 Out of the fight" in replayed_npcs(gm, fought, 3)
    assert replayed_npcs(gm, fought, 4) is None


def test_players_get_no_npcs_health_from_the_replay(phones, fought):
    assert replayed_npcs(phones[0], fought, 3).endswith("Guard 1 Guard 2 Out of the fight")
