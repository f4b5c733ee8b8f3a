import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import BinaryField, Model
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext as _

from core import files

# Sent once a backup's rows have replaced the database's, before the commit.
restored = Signal()


@contextlib.contextmanager
def snapshot() -> Iterator[None]:
    """Several reads that see one state of the database, without holding up a writer."""
    if connection.in_atomic_block:
        yield
        return
    database: Any = connection
    database.ensure_connection()
    with contextlib.ExitStack() as stack:
        if database.vendor == "sqlite":
            writing, database.transaction_mode = database.transaction_mode, "DEFERRED"
            stack.callback(setattr, database, "transaction_mode", writing)
        stack.enter_context(transaction.atomic())
        if database.vendor == "postgresql":
            database.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield


def rows_at_once(model: type[Model]) -> int:
    """How many to hold in memory while going through a table. A picture weighs megabytes."""
    return 1 if any(isinstance(field, BinaryField) for field in model._meta.fields) else 500


@contextlib.contextmanager
def one_at_a_time(name: str) -> Iterator[None]:
    """A transaction for a check followed by an insert, where there is no row yet to lock."""
    with transaction.atomic():
        if connection.vendor == "postgresql":  # SQLite has one writer anyway.
            connection.cursor().execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [name])
        yield


def is_behind(database: Any) -> bool:
    """Whether it holds data that must be migrated. Refuses one that a later release has migrated."""
    executor = MigrationExecutor(database)
    applied, known = set(executor.loader.applied_migrations), executor.loader.disk_migrations
    if unknown := applied - set(known) - {old for migration in known.values() for old in migration.replaces}:
        raise ValidationError(
            _("This data comes from a newer version of the app (%s). Update the app.") % ".".join(min(unknown))
        )
    return bool(applied and executor.migration_plan(executor.loader.graph.leaf_nodes()))


def sqlite_file() -> Path:
    return Path(connection.settings_dict["NAME"])


def copy_aside(reason: str) -> None:
    """Keeps the embedded database as it is now, beside itself."""
    if connection.vendor == "sqlite":
        target = sqlite_file().with_name(f"before-{reason}-{timezone.now():%Y%m%d-%H%M%S-%f}.sqlite3")
        with files.writing(target), files.draft_of(target) as draft, connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(draft)])


def sqlite_size() -> int:
    """With what is still in its write-ahead log."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        return int(cursor.fetchone()[0])
