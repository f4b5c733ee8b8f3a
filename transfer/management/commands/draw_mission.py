import json
from argparse import ArgumentParser
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from campaigns.commands import CampaignCommand
from story.drawing.cards import deal, new_seed
from story.drawing.mission import DrawnMission
from story.moves.filing import file_outline
from transfer import mission_import


class Command(CampaignCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.description = _("Draft a mission drawn at random from our tables.")
        parser.add_argument("--seed", metavar="N", type=int, help=_("the same number gives the same mission"))
        parser.add_argument("--check", action="store_true", help=_("store nothing"))

    def run(self, *, seed: int | None, check: bool, **options: Any) -> None:
        outline = DrawnMission(deal(new_seed() if seed is None else seed)).outline()
        if check:
            with transaction.atomic():
                summary = mission_import.summary(file_outline(self.viewer, outline)) | {"id": None}
                transaction.set_rollback(True)
        else:
            summary = mission_import.summary(file_outline(self.viewer, outline))
        self.stdout.write(json.dumps(summary | {"objective": outline.objective}, ensure_ascii=False))
