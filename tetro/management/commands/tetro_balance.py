import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from core import commands, files
from tetro import balance, deck_file, house_deck, wording


class Command(commands.Command):
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _("Measure how often Têtrô gets home, in each variant.")
        parser.add_argument("--games", metavar="N", type=int, default=10_000)
        parser.add_argument("--seed", metavar="N", type=int, default=1)
        parser.add_argument("--deck", metavar="FILE", type=Path)
        parser.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *args: Any, games: int, seed: int, deck: Path | None, as_json: bool, **options: Any) -> None:
        if games < 1:
            raise ValidationError(_("--games must be 1 or more."))
        cards = deck_file.read(files.read(deck, deck_file.MAX_BYTES)) if deck else house_deck.DECK
        for one in balance.measure(cards, games, seed):
            if as_json:
                self.stdout.write(json.dumps(one._asdict()))
                continue
            variant = wording.variant(one.recovery, one.gentle)
            manner = _("careless play") if one.careless else _("sensible play")
            rate = number_format(round(100 * one.won / games, 1), 1)
            self.stdout.write(f"{rate:>5} %  {one.won:>{len(str(games))}}/{games}  {variant}, {manner}")
