from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from campaigns.commands import PrintingCommand
from core import files
from review.chronicle import book, reader, vault


class Command(PrintingCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.description = _("Write the campaign's chronicle, as the players know it.")
        parser.add_argument(
            "--format", choices=["pdf", "zip"], help=_("default: zip if FILE ends in .zip, or else pdf")
        )
        parser.add_argument("--titles", action="store_true", help=_("with the titles of the scenes played"))
        parser.add_argument("--gm", action="store_true", help=_("the GM's own, with its secrets"))

    def run(self, *, output: Path, paper: str, format: str | None, titles: bool, gm: bool, **options: Any) -> None:
        chronicle = reader.read(self.viewer, reader.Version(for_gm=gm, with_titles=titles))
        if (format or output.suffix.lower().removeprefix(".")) == "zip":
            files.write_from(output, partial(vault.write, chronicle))
        else:
            self.write(output, book.document(chronicle, paper))
