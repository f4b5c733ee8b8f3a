"""What a release wrote opens, whole, in every later version. Never edit its files to make these pass."""

import shutil

import pytest
from django.test import Client

from campaigns.access import Role, Viewer
from tests.marks import slow
from tests.release import contents, story_contents
from tests.release.contents import FIRST, WITH_A_STORY
from tetro import deck_file
from transfer import campaign_file, mission_import
from transfer.rules_file import RulesFile


@pytest.fixture(params=[FIRST, WITH_A_STORY], ids=lambda folder: folder.name)
def files(request):
    return request.param


def check_installation(release):
    """Runs inside one, from its shell."""
    gm, files = Client(headers={"Host": "127.0.0.1"}), FIRST.with_name(release)
    assert gm.post("/accounts/login/", {"username": "gm", "password": "a long password"}).status_code == 302
    contents.check_installation(gm, files)
    if files != FIRST:
        story_contents.check_installation(gm, files)
    print("whole")


def check_contents(site, files):
    check = f"from {__name__} import check_installation; check_installation('{files.name}')"
    result = site.run("shell", "--verbosity", "0", "--command", check, check=False)
    assert result.stdout == "whole\n", result.stderr


def test_the_database(install, files):
    site = install()
    (site.folder / "data").mkdir()
    shutil.copy(files / "trash.sqlite3", site.folder / "data")
    site.run("invite")  # Any command migrates it.
    check_contents(site, files)


@pytest.mark.parametrize("database", [slow("sqlite"), slow("postgresql")])
def test_the_backup(install, database, files):
    site = install(database)
    site.run("restore", files / "backup.zip")
    check_contents(site, files)


def test_the_campaign_file(gm, owner, files):
    contents.check_campaign(campaign_file.import_campaign((files / "campaign.json").read_bytes(), owner), gm, files)


def test_the_campaign_file_with_a_story(gm, owner):
    campaign = campaign_file.import_campaign((WITH_A_STORY / "story.json").read_bytes(), owner)
    story_contents.check_campaign(campaign, gm, WITH_A_STORY)


def test_the_mission_file(campaign):
    story_contents.check_mission(mission_import.from_path(Viewer(campaign, Role.OWNER), WITH_A_STORY / "mission.zip"))


def test_the_rules_file(files):
    contents.check_rules(RulesFile.parse((files / "rules.json").read_bytes()))


def test_the_deck(files):
    contents.check_deck(deck_file.read((files / "deck.json").read_bytes()))
