from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from campaigns.access import viewer_for_command
from core import commands
from sessions import export


class Command(commands.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _("Write a campaign's whole log, oldest first.")
        parser.add_argument("campaign", metavar="CAMPAIGN", help=_("the campaign's slug, as in its address"))
        parser.add_argument("--format", choices=["jsonl"], default="jsonl")

    def handle(self, *args: Any, campaign: str, **options: Any) -> None:
        for entry in export.whole_log(viewer_for_command(campaign)).iterator():
            self.stdout.write(export.json_line(entry))
