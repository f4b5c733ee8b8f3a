import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from campaigns.commands import CampaignCommand
from transfer import mission_import


class Command(CampaignCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.description = _("Draft a mission from a Markdown scenario, a mission file or its folder.")
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--check", action="store_true", help=_("store nothing"))

    def run(self, *, file: Path, check: bool, **options: Any) -> None:
        if check:
            summary = mission_import.check_path(self.viewer, file)
        else:
            summary = mission_import.summary(mission_import.from_path(self.viewer, file))
        self.stdout.write(json.dumps(summary, ensure_ascii=False))
