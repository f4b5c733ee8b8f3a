"""What 1.0.0 wrote opens, whole, in every later version. Never edit its files to make these pass."""

import shutil

import pytest

from tests.marks import slow
from tests.release import contents
from tests.release.contents import FILES
from tetro import deck_file
from transfer import campaign_file
from transfer.rules_file import RulesFile


def check_contents(site):
    check = "from tests.release.contents import check_installation; check_installation()"
    result = site.run("shell", "--verbosity", "0", "--command", check, check=False)
    assert result.stdout == "whole\n", result.stderr


def test_the_database(install):
    site = install()
    (site.folder / "data").mkdir()
    shutil.copy(FILES / "trash.sqlite3", site.folder / "data")
    site.run("invite")  # Any command migrates it.
    check_contents(site)


@pytest.mark.parametrize("database", ["sqlite", slow("postgresql")])
def test_the_backup(install, database):
    site = install(database)
    site.run("restore", FILES / "backup.zip")
    check_contents(site)


def test_the_campaign_file(gm, owner):
    contents.check_campaign(campaign_file.import_campaign((FILES / "campaign.json").read_bytes(), owner), gm)


def test_the_rules_file():
    contents.check_rules(RulesFile.parse((FILES / "rules.json").read_bytes()))


def test_the_deck():
    contents.check_deck(deck_file.read((FILES / "deck.json").read_bytes()))
