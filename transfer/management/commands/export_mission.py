from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from campaigns.commands import CampaignCommand
from core import files
from core.text import whole_number
from transfer import mission_file


class Command(CampaignCommand):
    writes_a_file = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.description = _("Write a mission to a file: its scenes and all that they name.")
        parser.add_argument("id", metavar="ID", help=_("the mission's id, as in its address"))

    def run(self, *, id: str, output: Path, **options: Any) -> None:
        found = self.viewer.campaign.missions.filter(pk=whole_number(id)).first()
        if found is None:
            raise ValidationError(_("This campaign has no mission with the id “%s”.") % id)
        files.write_from(output, lambda file: mission_file.write(found, file))
