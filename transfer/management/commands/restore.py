from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from core import commands
from transfer import backup


class Command(commands.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _("Put a backup in place. Stop the server first.")
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--force", action="store_true", help=_("replace the data that is here"))

    def handle(self, *args: Any, file: Path, force: bool, **options: Any) -> None:
        backup.restore(file, force=force)
