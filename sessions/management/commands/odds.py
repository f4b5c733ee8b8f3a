import json
from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from core import commands
from sessions.rules import odds
from sessions.templatetags.play import percent


class Command(commands.Command):
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _("Give the exact odds of a roll, before any power.")
        parser.add_argument("dice", metavar="DICE", type=int)
        against = parser.add_mutually_exclusive_group(required=True)
        against.add_argument("--threshold", metavar="T", type=int)
        against.add_argument("--against", metavar="DICE", type=int)
        parser.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *args: Any, dice: int, threshold: int, against: int | None, as_json: bool, **options: Any) -> None:
        above, tie = odds.against_threshold(dice, threshold) if against is None else odds.against_dice(dice, against)
        if as_json:
            self.stdout.write(json.dumps({"above": str(above), "tie": str(tie)}))
        else:
            self.stdout.write(_("Above: %s") % f"{percent(above)} ({above})")
            self.stdout.write(_("Tie: %s") % f"{percent(tie)} ({tie})")
