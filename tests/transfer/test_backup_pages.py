"""Downloading, restoring and bringing back, as a GM at the computer."""

import io
import json
import sqlite3
import zipfile

import pytest
from django.db import connection
from django.test import Client

from campaigns.models import Campaign, User
from sessions.moves import notes
from tests.release.contents import FIRST
from tests.support import content_of, upload
from tests.transfer.test_progress import result_of
from transfer import backup, campaign_file, kept_backups
from transfer.kept_backups import Reason

pytestmark = [
    pytest.mark.skipif(connection.vendor != "sqlite", reason="the pages restore on SQLite only"),
    pytest.mark.django_db(transaction=True),  # A backup holds what is committed.
]
HERE = "/computer/backups/"


@pytest.fixture(autouse=True)
def data(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    settings.SECRET_KEY = settings.SECRET_KEY  # So that it is put back.
    return tmp_path


@pytest.fixture
def gm(owner):
    client = Client(HTTP_HOST="localhost")
    client.force_login(owner)
    return client


def page_of(kept):
    return f"{HERE}{kept.name}/"


def restore(gm, kept):
    return gm.post(f"{page_of(kept)}restore/", {"sure": "on"}, follow=True)


def bring_back(gm, key=""):
    return gm.post(f"{page_of(kept_backups.every()[0])}bring-back/", {"campaign": "thursdays", "key": key})


def altered(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(FIRST / "backup.zip") as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            new.writestr(name, members.get(name, old.read(name)))
    return file.getvalue()


def test_another_device_gets_nothing_even_as_the_gm(gm, campaign):
    page = page_of(kept_backups.keep(Reason.SESSION))
    elsewhere = {"REMOTE_ADDR": "192.0.2.7"}
    answers = [gm.get(url, **elsewhere) for url in (HERE, f"{HERE}now.zip", page, f"{page[:-1]}.zip")]
    posts = (f"{HERE}import/", f"{page}restore/", f"{page}bring-back/", f"{page}delete/")
    answers += [gm.post(url, {"sure": "on"}, **elsewhere) for url in posts]
    assert {answer.status_code for answer in answers} == {403}


@pytest.mark.slow
def test_a_deleted_campaign_comes_back_whole_with_its_phones_and_touches_no_other(gm, owner, afield, phones):
    other = Campaign.objects.create(owner=owner, name="Fridays")
    afield.campaign.co_gms.add(co_gm := User.objects.create(username="co"))
    before = campaign_file.export(afield.campaign)
    gm.post(afield.url("delete_campaign"), {"name": "Thursdays"})
    Campaign.objects.filter(pk=other.pk).update(name="Renamed since")
    assert "Bring it back" in gm.get(HERE).text
    assert bring_back(gm).url == "/c/thursdays/"
    back = Campaign.objects.get(slug="thursdays")
    assert campaign_file.export(back) == before
    assert list(back.co_gms.all()) == [co_gm]
    assert phones[0].get("/c/thursdays/play/").status_code == 200
    assert Campaign.objects.get(pk=other.pk).name == "Renamed since"
    assert "Deleted campaigns" not in gm.get(HERE).text


@pytest.mark.slow
def test_beside_its_original_it_is_a_copy_made_once_with_links_of_its_own_and_no_co_gm(gm, campaign):
    campaign.co_gms.add(co_gm := User.objects.create(username="co"))
    kept_backups.keep(Reason.SESSION)
    old_invitation = campaign.invitation_token
    gm.post("/c/thursdays/people/renew-invitation/")
    for _tap in range(2):
        bring_back(gm, key="k")
    assert [one.name for one in Campaign.objects.all()] == ["Thursdays (copy)", "Thursdays"]
    assert not Campaign.objects.filter(invitation_token=old_invitation).exists()
    assert list(co_gm.all_campaigns) == [campaign]


@pytest.mark.slow
def test_it_goes_back_to_its_owner_whoever_asks(gm, owner, campaign):
    Campaign.objects.update(owner=User.objects.create(username="flatmate"))
    kept_backups.keep(Reason.SESSION)
    campaign.delete()
    assert "in the account of flatmate" in gm.get(bring_back(gm).url).text


@pytest.mark.slow
def test_a_restore_needs_its_tick_keeps_everybody_in_and_can_be_taken_back(gm, owner, afield, phones):
    kept = kept_backups.keep(Reason.SESSION)
    gm.logout()
    gm.force_login(owner)  # A log-in that the backup does not hold.
    afield.do(notes.note, text="Later")
    assert gm.post(f"{page_of(kept)}restore/").status_code == 422
    assert "Backup restored" in restore(gm, kept).text
    assert gm.get(afield.url("play:table")).status_code == 200
    assert phones[0].get(afield.url("play:phone")).status_code == 200
    assert not afield.campaign.entries.filter(kind="note").exists()
    restore(gm, kept_backups.every()[0])
    assert afield.campaign.entries.filter(kind="note").exists()


def test_a_restore_does_not_log_its_gm_in_to_a_namesake_with_another_password(gm, owner, campaign):
    kept = kept_backups.keep(Reason.SESSION)
    owner.set_password("another password")
    owner.save()
    gm.force_login(owner)
    assert "Backup restored" in restore(gm, kept).text
    assert gm.get(campaign.get_absolute_url()).status_code == 302


@pytest.mark.slow
def test_a_restore_that_fails_half_way_changes_nothing(gm, campaign, data, monkeypatch):
    kept = kept_backups.keep(Reason.SESSION)
    monkeypatch.setattr(backup, "_copy_rows", lambda *aliases: connection.cursor().execute("SELECT * FROM nothing"))
    assert restore(gm, kept).status_code == 503
    assert Campaign.objects.get() == campaign
    assert [path.name for path in data.iterdir() if path.suffix != ".lock"] == ["backups"]


@pytest.mark.slow
def test_a_bad_file_is_refused_by_its_name_and_not_kept(gm, data):
    with zipfile.ZipFile(FIRST / "backup.zip") as archive:
        later = sqlite3.connect(archive.extract("trash.sqlite3", data))
    with later:
        later.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('play', '0099_later', '2030-01-01')")
    later.close()
    for content, fault in [
        (b"", "empty"),
        (b"Dear diary", "mine.zip is damaged"),
        ((FIRST / "backup.zip").read_bytes()[:-200], "mine.zip is damaged"),
        (altered(**{"manifest.json": "[1]"}), "mine.zip is damaged"),
        (altered(**{"secret-key": b"\xff"}), "mine.zip is damaged"),
        (altered(**{"trash.sqlite3": ""}), "mine.zip is damaged"),
        (altered(**{"manifest.json": json.dumps(backup.MANIFEST | {"version": 99})}), "newer version"),
        (altered(**{"trash.sqlite3": (data / "trash.sqlite3").read_bytes()}), "newer version"),
    ]:
        assert fault in gm.post(f"{HERE}import/", upload(content, "mine.zip")).text
    assert kept_backups.every() == []


def test_a_kept_one_that_is_damaged_is_listed_as_such_and_can_be_deleted(gm):
    kept = kept_backups.keep(Reason.SESSION)
    kept.path.write_bytes(b"PK")
    assert "Unreadable" in gm.get(HERE).text
    assert "Restore everything" not in gm.get(page_of(kept)).text
    gm.post(f"{page_of(kept)}delete/")
    assert "no longer kept" in gm.get(page_of(kept)).text


def test_jobs_make_a_backup_open_it_and_bring_a_campaign_back(gm, campaign):
    file = content_of(gm.get(result_of(gm, gm.get(f"{HERE}now.zip?progress"))))
    campaign.delete()
    page = result_of(gm, gm.post(f"{HERE}import/?progress", upload(file)))
    assert f"{page}bring-back/?progress" in gm.get(page).text
    assert result_of(gm, gm.post(f"{page}bring-back/?progress", {"campaign": "thursdays"})) == "/c/thursdays/"
    assert Campaign.objects.get().name == campaign.name
