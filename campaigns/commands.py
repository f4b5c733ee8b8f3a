from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from campaigns.access import viewer_for_command
from campaigns.models import User
from core import commands, files
from core.machine_time import machine_time
from core.pdf import Document, Paper, PrintingFailed


def account_named(name: str) -> User:
    if user := User.named(name).first():
        return user
    raise ValidationError(_("There is no account called “%s”.") % name)


class CampaignCommand(commands.Command):
    """Takes a CAMPAIGN, and sees what its GM sees."""

    writes_a_file = False
    run: Callable[..., None]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("campaign", metavar="CAMPAIGN", help=_("the campaign's slug, as in its address"))
        if self.writes_a_file:
            parser.add_argument("-o", "--output", metavar="FILE", type=Path, required=True)

    def handle(self, *args: Any, campaign: str, **options: Any) -> None:
        self.viewer = viewer_for_command(campaign)
        with machine_time():
            self.run(**options)


class PrintingCommand(CampaignCommand):
    writes_a_file = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--paper", type=str.lower, choices=Paper.values, default=Paper.A4.value)

    def write(self, output: Path, document: Document) -> None:
        if output.suffix.lower() == ".html":
            files.write(output, document.file().encode())
            return
        try:
            files.write(output, document.pdf())
        except PrintingFailed as error:
            # Still a failure, since a script would go on to look for its PDF.
            page = Path(f"{output}.html")
            self.write(page, document)
            advice = _("The same document is in %s: open it in a browser, and print it from there.") % page
            raise ValidationError([str(error), advice]) from error
