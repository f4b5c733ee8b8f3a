from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from campaigns.commands import account_named
from campaigns.models import Campaign, User
from core import commands, files
from transfer import campaign_import


class Command(commands.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _("Add an exported campaign, and print its slug.")
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--owner", metavar="USER", help=_("default: the first GM, present or to come"))

    def handle(self, *args: Any, file: Path, owner: str | None, **options: Any) -> None:
        user = account_named(owner) if owner else None
        with files.seekable(file) as opened:
            campaign = campaign_import.read(opened, user, on_arrival=_give_to_the_first_gm)
        self.stdout.write(campaign.slug)


def _give_to_the_first_gm(campaign: Campaign) -> None:
    """Who may have signed up during the import."""
    campaign.owner = campaign.owner or User.objects.filter(is_demo=False).order_by("pk").first()
    campaign.save(update_fields=["owner"])
