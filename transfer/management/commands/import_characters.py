import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from campaigns.commands import CampaignCommand
from core import files, spreadsheets
from transfer import squad_sheet


class Command(CampaignCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.description = _("Add the characters of a CSV, XLSX or ODS file.")
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--check", action="store_true", help=_("store nothing"))

    def run(self, *, file: Path, check: bool, **options: Any) -> None:
        content = files.read(file, spreadsheets.MAX_SIZE)
        imported = squad_sheet.import_characters(self.viewer, content, check_only=check)
        for sentence in imported.left_out:
            self.stderr.write(sentence)
        for character in imported.characters:
            self.stdout.write(json.dumps(squad_sheet.as_record(character), ensure_ascii=False))
