import contextlib
from collections.abc import Iterator
from typing import Any

from django.db import connection, transaction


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
