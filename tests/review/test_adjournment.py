"""What is recorded while a session is adjourned belongs to that session."""

import importlib
import json
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import connection

from sessions.models import Entry
from sessions.moves import missions, notes, pools
from sessions.moves.undo import undo
from tests.review.test_previously import next_week, recap
from tests.support import Game
from transfer import campaign_file


def as_in_1_0(entries):
    for entry in entries:
        reads = [read for read in entry.reads if not read.startswith("play.session:")]
        Entry.objects.filter(pk=entry.pk).update(session=None, reads=reads)


@pytest.fixture(params=["played today", "a database of 1.0.0", "a file of 1.0.0"])
def adjourned(request, afield, squad, owner):
    """After session 2, and a third opened by mistake: a note, a death and a rest."""
    next_week(afield)
    afield.roll(squad[0], faces="111")
    next_week(afield)
    afield.undo()
    last = Entry.objects.last()
    afield.do(notes.note, text="Bring crisps")
    afield.kill(squad[1])
    afield.do(pools.rest, dice=2)
    if request.param == "played today":
        return afield
    as_in_1_0(Entry.objects.filter(sequence__gt=last.sequence))
    if request.param == "a file of 1.0.0":
        old = json.loads(campaign_file.export(afield.campaign)) | {"version": 1}
        return Game(campaign_file.import_campaign(json.dumps(old).encode(), owner))
    migration = importlib.import_module("sessions.migrations.0003_complete_the_log")
    migration.file_entries(apps, SimpleNamespace(connection=connection))
    return afield


def test_it_is_on_that_sessions_page(gm, adjourned):
    entries = gm.get(adjourned.mission.sessions.get(number=2).get_absolute_url()).context["entries"]
    assert [line.kind for line in entries[-4:]] == ["session_closed", "note", "death", "rest"]


def test_the_recap_tells_it(gm, adjourned):
    adjourned.do(missions.open_session, refill=True)
    told = recap(gm, adjourned)
    assert "The fallen: Bob." in told
    assert "Bring crisps" in told
    assert "left at 15 in the Pot and 1 in the Cemetery" in told


def test_the_session_cannot_be_undone_from_under_it(adjourned):
    entries = adjourned.campaign.entries.in_force()
    for kind in ("rest", "death", "session_closed", "roll"):
        adjourned.do(undo, entry=entries.filter(kind=kind).last())
    with pytest.raises(ValidationError, match="Bring crisps"):
        adjourned.do(undo, entry=entries.get(kind="session_opened"))


def test_a_mission_ended_while_adjourned_ends_on_its_last_sessions_page(gm, afield):
    afield.do(missions.close_session)
    ended = afield.do(missions.end, outcome="success")
    assert ended.session == afield.mission.sessions.get()


def test_a_note_written_after_the_missions_end_is_the_next_recaps_last_note(gm, afield):
    afield.do(notes.note, text="Old news")
    afield.do(missions.end, outcome="success")
    afield.do(notes.note, text="Bring crisps")
    afield.do(missions.start)
    assert "Nobody has died on this mission. Bring crisps" in recap(gm, afield)
