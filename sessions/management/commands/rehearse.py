import json
import re
from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from core import commands
from sessions.rules.rehearsal import rehearse
from sessions.templatetags.play import percent


class Command(commands.Command):
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _(
            "Play rolls in order from a full Pot, with no power and no rest, and give their exact odds (house rule)."
        )
        parser.add_argument("--pot", metavar="N", type=int, required=True)
        parser.add_argument("rolls", metavar="DICE:THRESHOLD", nargs="+")
        parser.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *args: Any, pot: int, rolls: list[str], as_json: bool, **options: Any) -> None:
        attempts = [_attempt(written) for written in rolls]
        outcomes = rehearse(pot, attempts)
        if as_json:
            self.stdout.write(json.dumps([{"success": one.success, "empty": one.empty} for one in outcomes]))
            return
        rows: list[list[Any]] = [["#", _("Dice"), _("Threshold"), _("Success"), _("Usual Pot"), _("Empty Pot")]]
        for number, (attempt, one) in enumerate(zip(attempts, outcomes, strict=True), start=1):
            rows.append([number, *attempt, percent(one.success), one.pot.quantile(0.5), percent(one.empty)])
        widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
        for row in rows:
            self.stdout.write("  ".join(f"{cell:>{width}}" for cell, width in zip(row, widths, strict=True)))
        self.stdout.write(_("The Pot is as each roll leaves it. House rule: no power, no rest, and a tie fails."))


def _attempt(written: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"([0-9]{1,9}):([0-9]{1,9})", written)):
        raise ValidationError(
            _("“%s” is not a roll. Write the dice and the threshold as whole numbers, as in 8:16.")
            % Truncator(" ".join(written.split())).chars(40)
        )
    return int(found[1]), int(found[2])
