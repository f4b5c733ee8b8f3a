from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from api.discord import addresses, setup
from campaigns.commands import CampaignCommand


class Command(CampaignCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.description = _("Send what every player may see to a Discord webhook.")
        parser.add_argument("url", metavar="URL", help=_("its address, which need not be Discord's own"))

    def run(self, *, url: str, **options: Any) -> None:
        addresses.check_any(url := url.strip())
        setup.connect(self.viewer, url)
        self.say(_("The webhook is set. The server sends it a test message, now or when it starts."))
