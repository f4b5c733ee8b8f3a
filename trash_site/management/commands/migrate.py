import contextlib
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError
from django.core.management.commands import migrate
from django.db import DatabaseError, connections

from campaigns import batches
from core import db, files, next_key
from sessions.engine import search


class Command(migrate.Command):
    """Django's own, which every command runs first, with two precautions before it and some housekeeping after."""

    def handle(self, *args: Any, **options: Any) -> None:
        database = connections[options["database"]]
        try:
            if db.is_behind(database) and options["database"] == "default":
                db.copy_aside("migration")
        except ValidationError as error:
            raise CommandError(error.messages[0]) from error
        super().handle(*args, **options)
        if not options["app_label"] and not db.is_behind(database):
            search.refresh(database.alias)
            if database.alias == "default":
                next_key.settle_what_kills_left()
                files.sweep_scratch_folders()
                with contextlib.suppress(OSError, DatabaseError):  # On a full disk, the campaigns can still be read.
                    batches.sweep()
