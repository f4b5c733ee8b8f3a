"""The whole installation in one file: a zip of the secret key and a SQLite database, whichever database is in use.

A database rather than a dump, so that the migrations bring an old backup up to date.
"""

import contextlib
import json
import os
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import IO, Any

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DatabaseError, connection, connections, transaction
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.models import OuterRef, Subquery
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import AwareDatetime, BaseModel, TypeAdapter

from campaigns.models import Campaign, User
from core import db, files, next_key
from core.jobs import Progress, Tell, silently
from sessions.models import Entry
from transfer.campaign_schema import Time

MANIFEST = {"format": "trash-jdr backup", "version": 2}
HEAD, DATABASE, KEY = "manifest.json", "trash.sqlite3", "secret-key"
MAX_KEY = 1000
# What reading a zip, its JSON or its database raises when it is not what it should be.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, RuntimeError, DatabaseError)


class CampaignLine(BaseModel):
    slug: str
    name: str
    owner: str | None
    played_at: AwareDatetime | None


class Contents(BaseModel):
    """Also in the manifest, so that backups can be listed without unpacking them."""

    made_at: AwareDatetime
    accounts: list[str]
    campaigns: list[CampaignLine]


@dataclass(frozen=True)
class Opened:
    """A backup whose database can be queried, by its `alias`, in this thread."""

    database: Path
    key: str
    made_at: datetime

    @property
    def alias(self) -> str:
        return str(self.database)

    def contents(self) -> Contents:
        latest = Entry.objects.filter(campaign=OuterRef("pk")).reverse().values("time")[:1]
        campaigns = Campaign.objects.using(self.alias).values_list("slug", "name", "owner__username", Subquery(latest))
        return Contents(
            made_at=self.made_at,
            accounts=list(User.objects.using(self.alias).order_by("pk").values_list("username", flat=True)),
            campaigns=[CampaignLine(**dict(zip(CampaignLine.model_fields, row, strict=True))) for row in campaigns],
        )

    def pack(self, file: IO[bytes], tell: Tell = silently) -> None:
        manifest = MANIFEST | self.contents().model_dump(mode="json")
        connections[self.alias].close()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(HEAD, json.dumps(manifest))
            archive.writestr(KEY, self.key)
            member = zipfile.ZipInfo.from_file(self.database, DATABASE)
            member.compress_type, progress = archive.compression, Progress(tell, member.file_size)
            with self.database.open("rb") as source, archive.open(member, "w") as packed:
                for chunk in files.chunks(source):
                    packed.write(chunk)
                    progress.advance(_("Writing the file"), len(chunk))

    def save(self, path: Path) -> None:
        """A failure leaves neither half a backup nor yesterday's spoilt."""
        with files.draft_of(path) as draft:
            draft.touch(0o600)
            with draft.open("wb") as file:
                self.pack(file)
                file.flush()
                os.fsync(file.fileno())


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
    """Its path is its alias too, which only this thread knows."""
    with files.scratch_folder() as folder:
        alias = str(folder / DATABASE)
        spare = {"ENGINE": "django.db.backends.sqlite3", "NAME": alias}
        connections[alias] = DatabaseWrapper(connections.configure_settings({"default": spare})["default"], alias)
        try:
            yield folder / DATABASE
        finally:
            connections[alias].close()  # Windows would not delete an open file.
            del connections[alias]


def _copy_rows(source: str, target: str) -> None:
    """In any order: both databases check foreign keys at the commit."""
    for model in _models():
        size = db.rows_at_once(model)
        rows = model._base_manager.using(source).order_by("pk").iterator(size)
        while batch := list(islice(rows, size)):
            model._base_manager.using(target).bulk_create(batch)


def check_room(needed: int) -> None:
    if shutil.disk_usage(settings.DATA_DIR).free < needed:
        raise ValidationError(_("The disk is nearly full: this needs %s of free space.") % filesizeformat(needed))


@contextlib.contextmanager
def taken() -> Iterator[Opened]:
    """What is committed now. It holds up no writer."""
    with _spare_database() as spare:
        if connection.vendor == "sqlite":
            # SQLite does the work, leaving Python to the table. Another connection, since ours may be in a transaction.
            with connection.wrap_database_errors, contextlib.closing(sqlite3.connect(db.sqlite_file())) as source:
                source.execute("VACUUM INTO ?", [str(spare)])
        else:
            call_command("migrate", database=str(spare), verbosity=0, skip_checks=True)
            with db.snapshot(), transaction.atomic(str(spare)):
                _copy_rows("default", str(spare))
        yield Opened(spare, settings.SECRET_KEY, timezone.now())


def back_up(path: Path) -> None:
    with files.writing(path), taken() as backup:
        backup.save(path)


@contextlib.contextmanager
def opened(source: Path | IO[bytes], name: str) -> Iterator[Opened]:
    """Checked, and migrated. `name` is what a refusal calls it."""
    with _spare_database() as spare:
        try:
            with files.reading(Path(name)), zipfile.ZipFile(source) as archive:
                key, made_at = _unpack(archive, spare)
            _check_and_migrate(str(spare))
        except DAMAGE as error:
            raise ValidationError(_("%s is damaged, cut short or not a backup. Nothing was changed.") % name) from error
        yield Opened(spare, key, made_at)


def manifest_of(archive: zipfile.ZipFile) -> dict[str, Any]:
    with archive.open(HEAD) as file:
        return dict(json.loads(file.read(10 * files.MEGABYTE)))


def _unpack(archive: zipfile.ZipFile, spare: Path) -> tuple[str, datetime]:
    manifest, packed = manifest_of(archive), archive.getinfo(DATABASE)
    if manifest["format"] != MANIFEST["format"] or archive.getinfo(KEY).file_size > MAX_KEY:
        raise ValueError
    if manifest["version"] > MANIFEST["version"]:
        raise ValidationError(
            _("This data comes from a newer version of the app (%s). Update the app.") % manifest["version"]
        )
    key = archive.read(KEY).decode("ascii").strip()
    if not key:
        raise ValueError
    check_room(2 * packed.file_size)
    archive.extract(DATABASE, spare.parent)
    # Version 1 has no date.
    made_at = manifest.get("made_at") or datetime(*packed.date_time, tzinfo=UTC)
    return key, TypeAdapter(Time).validate_python(made_at)


def _check_and_migrate(alias: str) -> None:
    with connections[alias].cursor() as cursor:
        if cursor.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
            raise ValueError
        cursor.execute("SELECT 1 FROM django_migrations")
    db.is_behind(connections[alias])  # Refuses one that a later release wrote.
    call_command("migrate", database=alias, verbosity=0, skip_checks=True)
    connections[alias].check_constraints()
    for model in _models():  # Every table has its columns.
        model._base_manager.using(alias).first()


def replace_everything(backup: Opened, first: Callable[[], object] = lambda: None) -> None:
    """`first` runs once the other writers are held back, so that nothing is written between the two.

    The rows are replaced rather than the file, which a server keeps open, and which Windows would not let go of.
    """
    with (
        files.writing(settings.DATA_DIR / KEY),
        next_key.offered(backup.key) as take_the_key,  # Log-ins and seats are signed with it.
        transaction.atomic(),
        connection.cursor() as cursor,
    ):
        first()
        tables = [model._meta.db_table for model in _models()]
        for statement in connection.ops.sql_flush(no_style(), tables, allow_cascade=True):
            cursor.execute(statement)
        _copy_rows(backup.alias, "default")
        for statement in connection.ops.sequence_reset_sql(no_style(), _models()):
            cursor.execute(statement)
        db.restored.send(None)
        take_the_key()


def restore(path: Path, *, force: bool) -> None:
    with opened(path, str(path)) as backup:
        if any(model._base_manager.exists() for model in _models()):
            if not force:
                raise ValidationError(_("This installation already holds data. Add --force to replace it."))
            db.copy_aside("restore")
        replace_everything(backup)
