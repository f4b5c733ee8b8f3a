import os
import sys
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, call_command
from django.db import DatabaseError
from django.utils.translation import gettext as _


def migrate() -> None:
    call_command("migrate", verbosity=0, skip_checks=True)


class Command(BaseCommand):
    """Works on an empty data folder, and turns a refusal into one line per fault on standard error."""

    requires_system_checks = []
    needs_database = True

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.needs_database:
                migrate()
            return super().execute(*args, **options)
        except ValidationError as error:
            faults = error.messages
        except CommandError as error:
            faults = [str(error)]
        except DatabaseError as error:
            faults = [_("The database cannot be used: %s") % " ".join(str(error).split())]
        except BrokenPipeError:
            # The reader, such as `head`, has had enough. Python would complain again on its last flush.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            faults = []
        for fault in faults:
            self.stderr.write(fault)
        sys.exit(1)

    def say(self, text: str) -> None:
        """To the person, since standard output is for the result."""
        self.stderr.write(text, style_func=str)
