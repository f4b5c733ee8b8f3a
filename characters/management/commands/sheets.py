from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from campaigns.commands import PrintingCommand
from characters import printing


class Command(PrintingCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.description = _("Print every living player character's sheet: the squad, then the reserve.")

    def run(self, *, output: Path, paper: str, **options: Any) -> None:
        self.write(output, printing.sheets(self.viewer.campaign, printing.living(self.viewer), paper))
