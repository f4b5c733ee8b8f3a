"""The whole installation in one file: a zip of the secret key and a SQLite database, whichever database is in use.

A database rather than a dump, so that the migrations bring an old backup up to date.
"""

import contextlib
import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DatabaseError, connection, connections, transaction
from django.utils.translation import gettext as _

from core import db, files

MANIFEST = {"format": "trash-jdr backup", "version": 1}
DATABASE, KEY, SPARE = "trash.sqlite3", "secret-key", "spare"


def _models() -> list[Any]:
    """Permissions and content types are made by the migrations, and the app uses neither."""
    everything: list[Any] = apps.get_models(include_auto_created=True)
    unused = [model for model in everything if model._meta.app_label in ("auth", "contenttypes")]
    return [
        model
        for model in everything
        if model not in unused and not any(field.related_model in unused for field in model._meta.fields)
    ]


@contextlib.contextmanager
def _spare_database() -> Iterator[Path]:
    with files.scratch_folder() as folder:
        path = folder / DATABASE
        spare = {"ENGINE": "django.db.backends.sqlite3", "NAME": path}
        connections.settings[SPARE] = connections.configure_settings({"default": spare})["default"]
        try:
            yield path
        finally:
            connections[SPARE].close()


def _copy_rows(source: str, target: str) -> None:
    """In any order: both databases check foreign keys at the commit."""
    for model in _models():
        size = db.rows_at_once(model)
        rows = model._base_manager.using(source).order_by("pk").iterator(size)
        while batch := list(islice(rows, size)):
            model._base_manager.using(target).bulk_create(batch)


def back_up(path: Path) -> None:
    with _spare_database() as spare:
        call_command("migrate", database=SPARE, verbosity=0, skip_checks=True)
        with db.snapshot(), transaction.atomic(SPARE):
            _copy_rows("default", SPARE)
        with files.writing(path):
            _pack(spare, path)


def _pack(spare: Path, path: Path) -> None:
    """Written aside, so that a failure leaves yesterday's backup whole."""
    draft = path.with_name(f"{path.name}.part")
    try:
        draft.touch(0o600)
        with draft.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
                archive.writestr("manifest.json", json.dumps(MANIFEST))
                archive.writestr(KEY, settings.SECRET_KEY)
                archive.write(spare, DATABASE)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def restore(path: Path, *, force: bool) -> None:
    with _spare_database() as spare:
        key = _unpack(path, spare)
        if any(model._base_manager.exists() for model in _models()):
            if not force:
                raise ValidationError(_("This installation already holds data. Add --force to replace it."))
            db.copy_aside("restore")
        with transaction.atomic(), connection.cursor() as cursor:
            for statement in connection.ops.sql_flush(
                no_style(), [model._meta.db_table for model in _models()], allow_cascade=True
            ):
                cursor.execute(statement)
            _copy_rows(SPARE, "default")
            for statement in connection.ops.sequence_reset_sql(no_style(), _models()):
                cursor.execute(statement)
    # Log-ins and seats are signed with it.
    (settings.DATA_DIR / KEY).write_bytes(key)


def _unpack(path: Path, spare: Path) -> bytes:
    """Checks the backup and migrates its database. Returns its secret key."""
    damaged = ValidationError(_("%s is damaged, cut short or not a backup. Nothing was changed.") % path)
    try:
        with files.reading(path), zipfile.ZipFile(path) as archive:
            manifest, key = json.loads(archive.read("manifest.json")), archive.read(KEY)
            if manifest["format"] != MANIFEST["format"] or not key.strip():
                raise damaged
            if manifest["version"] > MANIFEST["version"]:
                raise ValidationError(
                    _("This data comes from a newer version of the app (%s). Update the app.") % manifest["version"]
                )
            archive.extract(DATABASE, spare.parent)
        with connections[SPARE].cursor() as cursor:
            if cursor.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
                raise damaged
            cursor.execute("SELECT 1 FROM django_migrations")
        call_command("migrate", database=SPARE, verbosity=0, skip_checks=True)
        connections[SPARE].check_constraints()
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, DatabaseError) as error:
        raise damaged from error
    return key
