from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from campaigns.commands import CampaignCommand
from core import files
from transfer import campaign_file


class Command(CampaignCommand):
    writes_a_file = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.description = _("Write a whole campaign to a file.")

    def run(self, *, output: Path, **options: Any) -> None:
        files.write_from(output, lambda file: campaign_file.write(self.viewer.campaign, file))
