"""Which backups are kept, when they are written, and what a failure leaves."""

import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.utils import timezone

from campaigns.models import Campaign
from core import files
from sessions.moves import missions
from transfer import automatic_backups, backup, kept_backups
from transfer.kept_backups import Kept, Reason

NOW = datetime(2030, 6, 15, 22, tzinfo=UTC)
on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite is backed up by itself")


@pytest.fixture(autouse=True)
def data(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    return tmp_path


@pytest.fixture
def clerk(monkeypatch):
    monkeypatch.setattr(automatic_backups, "AFTER_A_SESSION", hooks := [])
    monkeypatch.setattr(missions, "AFTER_A_SESSION", hooks)
    return automatic_backups.Clerk()


@pytest.fixture
def full_disk(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1000))


def thinned(ages, reason=Reason.SESSION, before=()):
    """What is left after writing one at each age, as the app does."""
    kept = list(before)
    for age in sorted(ages, reverse=True):
        kept.insert(0, Kept(Path(f"{age}{reason}"), NOW - age, reason))
        surplus = kept_backups.surplus(kept)
        kept = [one for one in kept if one not in surplus]
    return kept


def reasons():
    return [one.reason for one in kept_backups.every()]


def test_a_year_of_evenings_leaves_a_few_that_go_months_back():
    kept = thinned(timedelta(days=days) for days in range(365))
    assert len(kept) <= 20
    assert NOW - kept[-1].kept_at > timedelta(days=130)


def test_a_burst_of_sessions_pushes_out_no_earlier_week():
    earlier = thinned(timedelta(weeks=weeks) for weeks in range(1, 5))
    kept = thinned((timedelta(minutes=minutes) for minutes in range(100)), before=earlier)
    assert kept[5:] == earlier


def test_sessions_never_push_out_the_backup_of_a_deleted_campaign():
    (deletion,) = thinned([timedelta(days=900)], Reason.DELETION)
    assert deletion in thinned((timedelta(days=days) for days in range(365)), before=[deletion])


@on_sqlite
def test_the_new_one_survives_a_clock_set_back_and_a_strangers_file_is_left_alone(db, data):
    kept_backups.folder().mkdir()
    (mine := data / "backups/mine.zip").touch()
    for day in range(10, 20):
        (data / f"backups/2999-01-{day}_00-00-00_000000_restore.zip").touch()
    assert kept_backups.keep(Reason.RESTORE).path.exists()
    assert len(kept_backups.every()) == 5
    assert mine.exists()


@on_sqlite
def test_a_failure_while_writing_leaves_no_file(db, data, monkeypatch):
    def pack(self, file):
        file.write(b"PK")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(backup.Opened, "pack", pack)
    with pytest.raises(ValidationError, match="No space left"):
        kept_backups.keep(Reason.SESSION)
    assert [path.name for path in data.rglob("*") if path.suffix != ".lock"] == ["backups"]


def test_a_start_sweeps_what_a_killed_process_left_but_not_what_is_in_use(data):
    (left := data / "scratch-killed").mkdir()
    (left / "trash.sqlite3").touch()
    with files.scratch_folder() as in_use:
        files.sweep_scratch_folders()
        assert in_use.exists()
    assert not left.exists()


@on_sqlite
@pytest.mark.parametrize(("hours", "written"), [(23, []), (25, [Reason.START])])
def test_a_start_writes_one_at_most_daily(campaign, clerk, monkeypatch, hours, written):
    kept_backups.keep(Reason.SESSION)
    later = timezone.now() + timedelta(hours=hours)
    monkeypatch.setattr(timezone, "now", lambda: later)
    clerk.begin()
    clerk.finish()
    assert reasons() == [*written, Reason.SESSION]


def test_a_start_with_no_campaign_writes_none(db, clerk):
    clerk.begin()
    clerk.finish()
    assert reasons() == []


@on_sqlite
@pytest.mark.parametrize("ending", [missions.close_session, lambda move: missions.end(move, outcome="success")])
def test_a_session_that_ends_is_backed_up_after_its_commit(afield, clerk, django_capture_on_commit_callbacks, ending):
    kept_backups.keep(Reason.START)
    clerk.begin()
    with django_capture_on_commit_callbacks() as callbacks:
        afield.do(ending)
    assert clerk.ask in callbacks


@on_sqlite
def test_a_full_disk_is_not_filled_further_and_the_page_says_so(gm, clerk, full_disk, monkeypatch):
    monkeypatch.setattr("transfer.backup_views.clerk", clerk)
    clerk.ask()
    clerk.finish()
    assert reasons() == []
    assert "could not be written" in gm.get("/computer/backups/", HTTP_HOST="localhost").text


@on_sqlite
def test_with_no_room_for_a_backup_a_campaign_is_deleted_only_if_the_gm_insists(gm, game, full_disk):
    url = game.url("delete_campaign")
    assert "The disk is nearly full" in gm.post(url, {"name": "Thursdays"}).text
    assert Campaign.objects.exists()
    gm.post(url, {"name": "Thursdays", "without_backup": 1})
    assert not Campaign.objects.exists()


@on_sqlite
def test_macos_is_asked_to_reach_the_disk(db):
    assert connection.cursor().execute("PRAGMA fullfsync").fetchone() == (1,)
