from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from campaigns.commands import PrintingCommand
from core import files
from review import debrief
from sessions.models import Mission


class Command(PrintingCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.description = _("Print every mission's debrief.")

    def run(self, *, output: Path, paper: str, **options: Any) -> None:
        files.write(output, debrief.report(self.viewer, list(Mission.visible_to(self.viewer)), paper))
