from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from campaigns.access import viewer_for_command
from characters import printing
from core import commands
from core.pdf import Paper


class Command(commands.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _("Print every living player character's sheet: the squad, then the reserve.")
        parser.add_argument("campaign", metavar="CAMPAIGN", help=_("the campaign's slug, as in its address"))
        parser.add_argument("-o", "--output", metavar="FILE", type=Path, required=True)
        parser.add_argument("--paper", type=str.lower, choices=Paper.values, default=Paper.A4.value)

    def handle(self, *args: Any, campaign: str, output: Path, paper: str, **options: Any) -> None:
        viewer = viewer_for_command(campaign)
        commands.write_file(output, printing.sheets(viewer.campaign, printing.living(viewer), paper))
