from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from campaigns.models import User
from core import commands, data_folder
from transfer import backup, salvage


class Command(commands.Command):
    needs_database = False  # Not before it holds the data folder.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _("Put a backup in place. Stop the server first.")
        parser.add_argument("file", metavar="FILE", type=Path)
        choice = parser.add_mutually_exclusive_group()
        choice.add_argument("--force", action="store_true", help=_("replace the data that is here"))
        choice.add_argument(
            "--campaign", metavar="SLUG", help=_("bring back only this campaign; the server can go on running")
        )

    def handle(self, *args: Any, file: Path, force: bool, campaign: str | None, **options: Any) -> None:
        if campaign is None:
            with data_folder.held():
                commands.migrate()
                backup.restore(file, force=force)
            return
        commands.migrate()
        with backup.opened(file, str(file)) as opened:
            first_gm = User.first_gm()
            self.stdout.write(salvage.bring_back(opened, campaign, first_gm).slug)
