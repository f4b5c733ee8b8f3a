"""On PostgreSQL, carries "this topic changed" and "these are connected" between processes, by LISTEN and NOTIFY."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any

from django.db import connection

CHANNEL, PRESENCE = "trash_live", "trash_presence"
RETRY_SECONDS, CHECK_SECONDS = 1, 20

logger = logging.getLogger(__name__)


def is_in_use() -> bool:
    return connection.vendor == "postgresql"


def send(text: str, channel: str = CHANNEL) -> None:
    """PostgreSQL holds it back until the transaction commits."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_notify(%s, %s)", [channel, text])


def start(wake: Callable[[str | None], None], note_presence: Callable[[str], None]) -> None:
    if is_in_use():
        threading.Thread(target=_listen, args=[wake, note_presence], name="relay", daemon=True).start()


def _listen(wake: Callable[[str | None], None], note_presence: Callable[[str], None]) -> None:
    database: Any = connection
    while True:
        try:
            # Its own connection, outside the pool: it is never given back.
            with database.Database.connect(**database.get_connection_params(), autocommit=True) as listener:
                listener.execute(f"LISTEN {CHANNEL}; LISTEN {PRESENCE}")
                wake(None)  # Anything may have changed while nobody listened.
                while True:
                    for notice in listener.notifies(timeout=CHECK_SECONDS):
                        (wake if notice.channel == CHANNEL else note_presence)(notice.payload)
                    listener.execute("SELECT 1")
        except database.Database.Error as error:
            logger.error("Live updates wait for the database: %s", error)
            time.sleep(RETRY_SECONDS)
