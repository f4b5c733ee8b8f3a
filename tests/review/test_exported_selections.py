"""An export holds what its page shows."""

import csv
import io
import json
import re

import pytest
from markdown_it import MarkdownIt

from review import export
from sessions.models import Entry
from sessions.moves import notes
from sessions.moves.undo import undo
from tests.review.test_previously import NOTE, next_week
from tests.support import text_of


@pytest.fixture
def annotated(afield, squad):
    """Ana's roll of session 1 is starred and commented on in session 2."""
    roll = afield.roll(squad[0], faces="345")
    next_week(afield)
    afield.roll(squad[1], faces="333")
    afield.do(notes.star, entry=roll)
    afield.do(notes.comment, entry=roll, text="Legendary")
    afield.do(notes.comment, entry=roll, text="Rigged", secret=True)
    return afield


def records(client, game, **query):
    return [json.loads(line) for line in text_of(client.get(game.url("play:jsonl"), query)).splitlines()]


def markdown(client, game, **query):
    return text_of(client.get(game.url("play:md"), query))


@pytest.mark.parametrize("by", ["session", "character", "kind", "starred", "q"])
def test_stars_and_notes_follow_their_entry_into_a_selection(gm, annotated, squad, by):
    query = {
        "session": {"session": annotated.mission.sessions.first().pk},
        "character": {"character": squad[0].pk},
        "kind": {"kind": "roll"},
        "starred": {"kind": "starred"},
        "q": {"q": "ana"},
    }[by]
    marks = [(one["kind"], one["session"]) for one in records(gm, annotated, **query) if "target" in one]
    assert marks == [("star", 1), ("comment", 1), ("comment", 1)]
    assert re.search(r"#3 · ★ Ana rolls.*\n\n  > Legendary\n", markdown(gm, annotated, **query))


def test_they_are_not_in_the_session_in_which_they_were_typed(gm, annotated):
    second = annotated.mission.sessions.last().pk
    assert [one["kind"] for one in records(gm, annotated, session=second)] == ["session_opened", "roll"]
    assert "Legendary" not in markdown(gm, annotated).split("Session 2")[1]
    assert gm.get(annotated.url("play:log"), {"session": second, "q": "legendary"}).context["entries"] == []


def test_a_secret_comment_is_marked_for_the_gm_and_kept_from_players(gm, phones, annotated):
    assert "  > Rigged\n  >\n  > (GM only)" in markdown(gm, annotated, kind="roll")
    assert "Rigged" not in markdown(phones[0], annotated, kind="roll")
    assert "Rigged" not in str(records(phones[0], annotated, kind="roll"))


def test_a_comment_is_printed_once_whatever_the_batches(gm, annotated, monkeypatch):
    whole = markdown(gm, annotated)
    monkeypatch.setattr(export, "BATCH", 1)
    assert markdown(gm, annotated) == whole
    assert whole.count("Legendary") == 1


def test_a_comment_found_alone_brings_its_entry_into_the_markdown(gm, annotated):
    assert "Ana rolls" in markdown(gm, annotated, q="legendary")


@pytest.mark.parametrize("query", [{}, {"kind": "note"}, {"q": "undone"}])
def test_the_markdown_prints_every_number_that_it_cites(gm, annotated, query):
    annotated.do(undo, entry=Entry.objects.filter(kind="comment").first())
    text = markdown(gm, annotated, **query)
    assert set(re.findall(r"entry (\d+)", text)) == {"3"}
    assert "· #3 ·" in text


@pytest.mark.parametrize("by", ["character", "session"])
def test_a_filtered_csv_has_each_roll_once(gm, annotated, squad, by):
    query = {"character": squad[0].pk} if by == "character" else {"session": annotated.mission.sessions.first().pk}
    rows = csv.DictReader(io.StringIO(text_of(gm.get(annotated.url("play:csv"), query))), delimiter=";")
    assert sum(int(row["total"] or 0) for row in rows) == 12


def test_the_whole_log_keeps_every_entry(gm, annotated):
    assert len(records(gm, annotated, q="", kind="")) == Entry.objects.count()


def test_a_note_keeps_its_formatting_inside_its_own_list_item(gm, afield):
    afield.do(notes.star, entry=afield.do(notes.note, text=NOTE))
    afield.do(notes.note, text="```\nan open fence")
    afield.do(notes.note, text="<script>2*3, 4*5")
    html = MarkdownIt().render(markdown(gm, afield))
    assert (
        "★</p>\n<p>The <strong>goose</strong> wants:</p>\n<ul>\n<li>bread</li>\n<li>revenge</li>\n</ul>\n</li>" in html
    )
    assert "<p>&lt;script&gt;2*3, 4*5</p>" in html
