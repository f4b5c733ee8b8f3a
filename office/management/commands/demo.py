import json
from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from core import commands
from office import demo

MAX_ROLLS = 100_000


class Command(commands.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _("Play a sample campaign, replacing an earlier one, and say how to log in.")
        parser.add_argument("--seed", metavar="N", type=int, default=1)
        parser.add_argument("--rolls", metavar="N", type=int, default=20, help=_("at least this many rolls"))
        parser.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *args: Any, seed: int, rolls: int, as_json: bool, **options: Any) -> None:
        if not 0 <= rolls <= MAX_ROLLS:
            raise ValidationError(_("The number of rolls is from 0 to %s.") % MAX_ROLLS)
        account = demo.install(seed=seed, rolls=rolls)
        if as_json:
            self.stdout.write(json.dumps(account))
        else:
            self.stdout.write(_("The campaign “%(campaign)s” is ready. Start the server and log in:") % account)
            self.stdout.write(_("Username: %(username)s") % account)
            self.stdout.write(_("Password: %(password)s") % account)
            self.stdout.write(_("Players join at: %(invitation)s") % account)
