from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from campaigns.commands import PrintingCommand
from review import debrief
from sessions.models import Mission


class Command(PrintingCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.description = _("Print every mission's debrief.")
        parser.add_argument("--gm", action="store_true", help=_("with the GM's secret notes"))

    def run(self, *, output: Path, paper: str, gm: bool, **options: Any) -> None:
        self.write(output, debrief.report(self.viewer, list(Mission.visible_to(self.viewer)), paper, for_gm=gm))
