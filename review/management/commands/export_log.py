from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from campaigns.commands import CampaignCommand
from review import export
from sessions.models import Entry


class Command(CampaignCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.description = _("Write a campaign's whole log, oldest first.")
        parser.add_argument("--format", choices=list(export.FORMATS), default="jsonl", dest="form")

    def run(self, *, form: str, **options: Any) -> None:
        for batch in export.batches(self.viewer, Entry.visible_to(self.viewer), form):
            self.stdout.write(batch, ending="")
