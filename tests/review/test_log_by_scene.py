"""The log under its scenes, and what its readers make of the story's entries."""

import csv
import io
import json
import re
from collections import defaultdict
from itertools import groupby

import pytest

from core import pdf
from review import reader
from sessions.moves import missions, notes
from sessions.moves.undo import undo
from story.moves import scenes, showing, shredding, whispers, writing
from tests.support import text_of
from tests.table.listening import as_screen, as_seat, pushed


@pytest.fixture
def played(afield, squad):
    """The wall, the yard, then the wall again, with a note in each."""
    for title in ("Wall", "Yard", "Cellar"):
        afield.do(writing.add, mission=afield.mission, title=title)
    wall, yard, _cellar = afield.mission.scenes.all()
    for number, scene in enumerate((wall, yard, wall), 1):
        afield.do(scenes.go_to, scene=scene)
        afield.do(notes.note, text=f"note{number}")
    return afield


def read(response):
    """The page's scene headings and numbered notes, in order. A GM's drawer repeats its note."""
    found = re.findall(r'<h3 class="title[^"]*">(.*?)</h3>|<div class="markdown"><p>(note\d)', response.text)
    return [text for text, _repeats in groupby(heading or note for heading, note in found)]


def test_a_session_reads_under_its_scenes(gm, played):
    page = gm.get(played.mission.sessions.get().get_absolute_url())
    assert read(page) == ["Wall", "note1", "Yard", "note2", "Wall", "note3"]


def test_a_heading_stays_above_its_entries_when_the_newest_come_first(gm, played):
    assert read(gm.get(played.url("play:log"))) == ["Wall", "note3", "Yard", "note2", "Wall", "note1"]


def test_players_get_headings_with_no_title(phones, played):
    page = phones[0].get(played.url("play:log"), {"mission": played.mission.pk})
    assert read(page)[:2] == ["A new scene begins.", "note1"]
    assert not re.search("Wall|Yard|Cellar", page.text)


def test_an_undone_scene_is_no_heading(gm, played):
    played.do(undo, entry=played.campaign.entries.filter(kind="scene")[1])
    page = gm.get(played.url("play:log"), {"mission": played.mission.pk})
    assert read(page) == ["Wall", "note1", "note2", "Wall", "note3"]
    assert "#### Yard" not in text_of(gm.get(played.url("play:md")))


def test_a_page_that_starts_in_a_scene_names_it_for_the_gm_alone(gm, phones, played, monkeypatch):
    monkeypatch.setattr(reader, "PAGE", 1)
    query = {"mission": played.mission.pk, "from": played.campaign.entries.filter(kind="note")[1].sequence}
    assert read(gm.get(played.url("play:log"), query)) == ["Yard, continued", "note2"]
    assert read(phones[0].get(played.url("play:log"), query)) == ["note2"]


def test_a_scene_ends_with_its_mission(gm, played):
    played.do(missions.end, outcome="success")
    played.do(missions.start)
    played.do(notes.note, text="note4")
    assert read(gm.get(played.url("play:log"), {"q": "note4"})) == ["note4"]
    assert (
        "note4"
        not in gm.get(played.url("play:log"), {"scene": played.campaign.missions.first().scenes.first().pk}).text
    )


def test_the_gm_filters_by_scene_even_after_the_next_is_shredded(gm, played):
    wall, yard, _cellar = played.mission.scenes.all()
    played.do(shredding.shred, subject=yard)
    page = gm.get(played.url("play:log"), {"scene": wall.pk})
    assert read(page) == ["Wall", "note1", "Wall", "note3"]
    assert "Cellar" not in page.text  # It has not been played.
    assert re.findall(r"note\d", text_of(gm.get(played.url("play:jsonl"), {"scene": wall.pk}))) == ["note1", "note3"]


def test_the_scene_filter_tells_a_player_nothing(phones, played):
    wall = played.mission.scenes.first()
    real, made_up = (phones[0].get(played.url("play:log"), {"scene": pk}) for pk in (wall.pk, 999))
    assert read(real) == read(made_up) == read(phones[0].get(played.url("play:log")))
    assert 'name="scene"' not in real.text


def test_the_debrief_tells_each_scene(gm, phones, played, squad):
    played.roll(squad[0], faces="666", description="Climb")
    played.do(notes.star, entry=played.campaign.entries.filter(kind="note")[1])
    url = played.mission.get_absolute_url()
    assert read(gm.get(url)) == ["Wall", "Yard", "note2", "Wall"]
    assert read(phones[0].get(url)) == ["Scene 1", "Scene 2", "note2", "Scene 3"]
    assert re.search(r"Scene 3</h3>.*<b>Climb</b>\s*\(success\)", phones[0].get(url).text, re.DOTALL)


def test_the_replay_says_which_scene_it_is_in(gm, phones, played):
    url = played.url("play:replay", played.mission.sessions.get().pk)
    assert read(gm.get(url, {"step": 5})) == ["Yard", "note2"]
    assert read(phones[0].get(url, {"step": 5})) == ["Scene 2", "note2"]


def test_the_markdown_has_a_heading_for_each_scene(gm, phones, played):
    def headings(client, **query):
        return re.findall(r"^#### (.*)", text_of(client.get(played.url("play:md"), query)), re.MULTILINE)

    assert headings(gm) == ["Wall", "Yard", "Wall"]
    assert headings(phones[0]) == ["A new scene begins."] * 3
    assert headings(gm, q="note2") == ["Yard, continued"]


def test_a_passage_is_a_quotation_of_its_markdown(gm, afield):
    afield.do(showing.show_passage, text="The **moon** <b>\n\nshines")
    page = gm.get(afield.url("play:log")).text
    assert re.search(r"<blockquote[^>]*><div class=\"markdown\"><p>The <strong>moon</strong> &lt;b&gt;", page)
    assert "  > The **moon** \\<b>\n  >\n  > shines\n" in text_of(gm.get(afield.url("play:md")))


@pytest.fixture
def confided(afield, phones):
    """A starred clue and a starred whisper, for Ana's seat."""
    afield.do(notes.star, entry=afield.do(showing.show_passage, text="Walnut", seats=[phones[0].seat]))
    afield.do(notes.star, entry=afield.do(whispers.whisper, text="Walnut", seat=phones[0].seat))
    return afield


def test_what_is_confided_is_not_labelled_gm_only(gm, phones, confided):
    for client in (gm, phones[0]):
        for url in (confided.url("play:log"), confided.url("play:md"), confided.mission.get_absolute_url()):
            text = text_of(client.get(url))
            assert text.count("In confidence") == 2, url
            assert not re.search(r"[·(>] ?GM only", text), url


def test_exports_mark_what_is_confided_as_secret_and_give_it_to_that_seat_alone(phones, confided):
    lines = [json.loads(line) for line in text_of(phones[0].get(confided.url("play:jsonl"))).splitlines()]
    assert [line["secret"] for line in lines if line.get("text") == "Walnut"] == [True, True]
    rows = csv.DictReader(io.StringIO(text_of(phones[0].get(confided.url("play:csv")))), delimiter=";")
    assert [row["secret"] for row in rows if "Walnut" in row["sentence"]] == ["1", "1"]
    assert len(phones[0].get(confided.url("play:log"), {"q": "walnut"}).context["entries"]) == 2
    for name in ("log", "jsonl", "csv", "md", "numbers"):
        assert "Walnut" not in text_of(phones[1].get(confided.url(f"play:{name}"), {"q": "walnut"}))


def test_the_players_report_holds_nothing_confided_whoever_prints_it(gm, phones, confided, monkeypatch):
    monkeypatch.setattr(pdf.printer, "render", lambda html, *_: pdf.Printed(html.encode(), defaultdict(int)))
    url = confided.url("play:report")
    assert "Walnut" in gm.get(url, {"gm": 1}).text
    assert "Walnut" not in gm.get(url).text
    assert "Walnut" not in phones[0].get(url, {"gm": 1}).text


def test_the_recap_gives_what_is_confided_to_that_seat_alone(phones, confided):
    confided.do(showing.take_down)
    confided.do(missions.close_session)
    tickets = as_seat(phones[0].seat), as_seat(phones[1].seat), as_screen(confided.campaign)
    own, other, screen = pushed(*tickets).values()
    assert "Walnut" in re.search(r'class="file recap".*?</details>', own, re.DOTALL)[0]
    assert "Walnut" not in other + screen
