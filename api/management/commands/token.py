from argparse import ArgumentParser
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _

from api.models import Token
from campaigns.commands import CampaignCommand


class Command(CampaignCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.description = _("Print a new API token, which reads what every player may see.")
        parser.add_argument("--gm", action="store_true", help=_("let it see and play as the GM"))

    def run(self, *, gm: bool, **options: Any) -> None:
        owner = replace(self.viewer, user_id=self.viewer.campaign.owner_id)
        self.stdout.write(Token.issue(owner, "trash-jdr token", is_gm=gm))
