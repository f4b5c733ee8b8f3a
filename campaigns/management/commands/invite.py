from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from campaigns.models import AccountInvitation
from core import commands


class Command(commands.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _("Print a link that creates one GM account.")

    def handle(self, *args: Any, **options: Any) -> None:
        origin = f"https://{settings.HOSTS[0]}" if settings.HOSTS else ""
        self.stdout.write(origin + AccountInvitation.objects.create().path)
