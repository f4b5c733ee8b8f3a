"""On PostgreSQL, carries "this topic changed" between processes, by LISTEN and NOTIFY."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any

from django.db import connection

CHANNEL = "trash_live"
RETRY_SECONDS, CHECK_SECONDS = 1, 20

logger = logging.getLogger(__name__)


def is_in_use() -> bool:
    return connection.vendor == "postgresql"


def send(topic: str) -> None:
    """PostgreSQL holds it back until the transaction commits."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_notify(%s, %s)", [CHANNEL, topic])


def start(wake: Callable[[str | None], None]) -> None:
    if is_in_use():
        threading.Thread(target=_listen, args=[wake], name="relay", daemon=True).start()


def _listen(wake: Callable[[str | None], None]) -> None:
    database: Any = connection
    while True:
        try:
            # Its own connection, outside the pool: it is never given back.
            with database.Database.connect(**database.get_connection_params(), autocommit=True) as listener:
                listener.execute(f"LISTEN {CHANNEL}")
                wake(None)  # Anything may have changed while nobody listened.
                while True:
                    for notice in listener.notifies(timeout=CHECK_SECONDS):
                        wake(notice.payload)
                    listener.execute("SELECT 1")
        except database.Database.Error as error:
            logger.error("Live updates wait for the database: %s", error)
            time.sleep(RETRY_SECONDS)
