"""Writes this version's files into a new folder beside this one. `python -m tests.release.write`."""

import os
import tempfile
import tomllib
from pathlib import Path

import django

from tests.servers import ROOT


def write(folder):
    from django.core.management import call_command
    from django.db import connection

    from campaigns.models import Campaign
    from tests.release import scene, story_scene
    from tetro import deck_file
    from tetro.models import Game
    from transfer.rules_file import RulesFile

    call_command("migrate", verbosity=0)
    scene.play()
    mission, token = story_scene.play()
    folder.mkdir()  # A released version's files are never written again.
    connection.cursor().execute("VACUUM INTO %s", [str(folder / "trash.sqlite3")])
    call_command("backup", folder / "backup.zip")
    for slug, file, log_file in [("club", "campaign.json", "log.jsonl"), ("heist", "story.json", "story-log.jsonl")]:
        call_command("export_campaign", slug, "-o", folder / file)
        with (folder / log_file).open("w", encoding="utf-8") as log:
            call_command("export_log", slug, stdout=log)
    call_command("export_mission", "heist", str(mission.pk), "-o", folder / "mission.zip")
    (folder / "token.txt").write_text(token, encoding="ascii")
    (folder / "rules.json").write_text(RulesFile.write(Campaign.objects.get(slug="club").house, 2), encoding="utf-8")
    (folder / "deck.json").write_bytes(deck_file.write(Game.objects.get().deck))


if __name__ == "__main__":
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    with tempfile.TemporaryDirectory() as data:
        os.environ.update(DJANGO_SETTINGS_MODULE="trash_site.settings", TRASH_DATA_DIR=data, DATABASE_URL="")
        django.setup()
        write(Path(__file__).with_name(version))
