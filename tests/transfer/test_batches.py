"""Imports and deletions write a few rows at a time, and show all or nothing."""

import io
import re
import subprocess
from contextlib import closing
from sqlite3 import connect

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import connection, models
from django.test.utils import CaptureQueriesContext

from api.models import Token
from campaigns import batches
from campaigns.access import Role, Viewer
from campaigns.models import Campaign, Provisional, User
from core import files, jobs
from sessions.engine.declaration import execute
from sessions.models import Entry
from tests.office.test_commands import run
from tests.story.test_outline import PIE, filed
from tests.support import picture
from tests.transfer.test_campaign_file import tampered
from tests.transfer.test_mission_file import exported as mission_zip
from transfer import campaign_file, campaign_import

only_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL imports in one transaction")


def row_counts():
    return {model._meta.label: model._base_manager.count() for model in apps.get_models(include_auto_created=True)}


@pytest.fixture
def file(afield, phones, squad, monkeypatch):
    filed(afield.campaign)
    afield.roll(squad[0], faces="126")
    afield.undo()
    monkeypatch.setattr(batches, "ROWS", 2)
    monkeypatch.setattr(campaign_import, "ROWS", 2)
    return campaign_file.export(afield.campaign).encode()


def test_a_campaign_is_out_of_sight_until_it_is_whole(file, gm, owner, campaign):
    seen, done = set(), []

    def tell(step, how_far):
        done.append(how_far)
        seen.add((Campaign.objects.count(), owner.all_campaigns.count(), Campaign._base_manager.count()))

    copy = campaign_import.read(io.BytesIO(file), owner, tell)
    assert seen == {(1, 1, 1), (1, 1, 2)}
    assert done == sorted(done)
    assert gm.get(copy.get_absolute_url()).status_code == 200
    assert campaign_file.export(copy).replace(copy.slug, campaign.slug).encode() == file
    assert not Provisional.objects.exists()


def test_a_fault_found_last_leaves_no_row(file):
    before = row_counts()
    with pytest.raises(ValidationError, match="in the Realms exactly when"):
        campaign_file.import_campaign(tampered(["campaign", "in_realms"], True)(file).encode(), None)
    assert row_counts() == before


def test_an_import_that_is_cancelled_leaves_no_row(file):
    def tell(step, done):
        if done > 0.7:
            raise jobs.Cancelled

    before = row_counts()
    with pytest.raises(jobs.Cancelled):
        campaign_import.read(io.BytesIO(file), None, tell)
    assert row_counts() == before


@only_sqlite
def test_a_sweep_spares_an_import_under_way_and_a_restore_stops_it(file):
    def restore(step, done):
        Provisional.objects.all().delete()

    assert campaign_import.read(io.BytesIO(file), None, lambda step, done: batches.sweep()).entries.exists()
    with pytest.raises(batches.Interrupted):
        campaign_import.read(io.BytesIO(file), None, restore)


def test_deleting_takes_all_of_one_campaign_a_few_rows_at_a_time(file, owner):
    before = row_counts()
    copy = campaign_file.import_campaign(file, owner)
    copy.co_gms.add(owner)
    Token.issue(Viewer(copy, Role.OWNER), "Bot", is_gm=True)
    with CaptureQueriesContext(connection) as queries:
        batches.delete([copy])
    assert row_counts() == before
    deleted = re.findall(r'DELETE FROM "play_entry" WHERE \S+ IN \(([\d, ]+)\)', str(queries.captured_queries))
    assert max(len(ids.split(",")) for ids in deleted) == 2


def test_a_deletion_that_is_cut_short_is_out_of_sight_and_the_next_command_ends_it(file, gm, owner, monkeypatch):
    before = row_counts()
    copy = campaign_file.import_campaign(file, owner)
    secret = Token.issue(Viewer(copy, Role.OWNER), "Bot", is_gm=True)
    with monkeypatch.context() as patch:
        patch.setattr(batches.Batches, "erase_the_rest", lambda self: None)
        batches.delete([copy])
    for path in (copy.get_absolute_url(), copy.invitation_path, copy.screen_path):
        assert gm.get(path).status_code == 404
    assert Token.of_secret(secret).viewer() is None
    assert copy.entries.exists()
    batches.sweep()
    assert row_counts() == before


def test_deleting_a_co_gm_leaves_what_they_logged(afield):
    helper = User.objects.create_user("helper")
    afield.campaign.co_gms.add(helper)
    (note,) = execute(Viewer(afield.campaign, Role.CO_GM, user_id=helper.pk), "note", {"text": "Mine"})
    batches.delete([], User.objects.filter(pk=helper.pk))
    assert Entry.objects.get(pk=note.pk).by_user is None


def test_every_relation_is_of_a_kind_that_erasing_knows():
    kinds = {
        field.remote_field.on_delete for one in apps.get_models() for field in one._meta.fields if field.is_relation
    }
    assert kinds <= {models.CASCADE, models.RESTRICT, models.SET_NULL}


def test_a_missions_pictures_are_kept_only_with_it(campaign, tmp_path):
    mission = filed(campaign, key="once")
    (tmp_path / "pie.zip").write_bytes(mission_zip(mission))
    before, sources = row_counts(), [b"junk", picture()]
    assert filed(campaign, key="once") == mission
    run("import_mission", campaign.slug, tmp_path / "pie.zip", "--check")
    with pytest.raises(ValidationError, match="not a whole"):
        filed(campaign, PIE, lambda name: sources.pop())
    assert row_counts() == before
    assert (campaign.pictures.exists(), campaign.portraits.exists()) == (True, True)


KILLED = """
import os
from transfer import campaign_import
campaign_import.read(open("file.json", "rb"), None, lambda step, done: done > 0.7 and os._exit(9))
"""


@pytest.mark.slow
@pytest.mark.any_database
def test_an_import_that_is_killed_leaves_nothing(file, install):
    def stored():
        with closing(connect(site.database)) as database:
            tables = "campaigns_campaign", "characters_character", "play_entry", "campaigns_provisional"
            return [database.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables]

    site = install()
    (site.folder / "file.json").write_bytes(file)
    site.run("migrate")
    with pytest.raises(subprocess.CalledProcessError, match="status 9"):
        site.run("shell", "-c", KILLED)
    assert stored()[0] == 1
    site.run("invite")
    assert stored() == [0, 0, 0, 0]
    assert not list(site.database.parent.glob(f"{files._SCRATCH}*"))
