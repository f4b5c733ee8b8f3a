import json
from argparse import ArgumentParser
from collections.abc import Iterable
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from campaigns.commands import CampaignCommand
from characters.models import Character
from core.text import fold
from story import sequels
from story.drawing.cards import deal, new_seed
from story.drawing.mission import DrawnMission
from story.drawing.sequel import weave
from story.models import Dossier
from story.moves.filing import file_outline
from transfer import mission_import

T = TypeVar("T", Character, Dossier)


def _named(name: str, choices: Iterable[T]) -> T:
    choices = list(choices)
    if found := next((one for one in choices if fold(one.name) == fold(name)), None):
        return found
    known = ", ".join(one.name for one in choices) or _("none")
    raise ValidationError(_("“%(name)s” cannot come back. Those that can: %(known)s.") % {"name": name, "known": known})


class Command(CampaignCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.description = _("Draft a mission drawn at random from our tables.")
        parser.add_argument("--seed", metavar="N", type=int, help=_("the same number gives the same mission"))
        parser.add_argument("--thread", metavar="NAME", action="append", help=_("an open thread to take up"))
        parser.add_argument("--enemy", metavar="NAME", help=_("an enemy who survived, and comes back"))
        parser.add_argument("--check", action="store_true", help=_("store nothing"))

    def run(
        self, *, seed: int | None, thread: list[str] | None, enemy: str | None, check: bool, **options: Any
    ) -> None:
        campaign = self.viewer.campaign
        threads = dict.fromkeys(_named(name, sequels.open_threads(campaign)) for name in thread or ())
        sequel = sequels.Sequel(tuple(threads), _named(enemy, sequels.survivors(campaign)) if enemy else None)
        outline, on_file = weave(DrawnMission(deal(new_seed() if seed is None else seed)), sequel, campaign.house)
        with transaction.atomic():
            summary = mission_import.summary(file_outline(self.viewer, outline, on_file=on_file))
            transaction.set_rollback(check)
        if check:
            summary["id"] = None
        self.stdout.write(json.dumps(summary | {"objective": outline.objective}, ensure_ascii=False))
