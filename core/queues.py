"""Waiting for one's turn at something heavy, in this process."""

import contextlib
import threading
from collections.abc import Hashable, Iterator
from weakref import WeakValueDictionary

from django.db import connection

_turns: "WeakValueDictionary[Hashable, threading.Semaphore]" = WeakValueDictionary()
_finding = threading.Lock()


@contextlib.contextmanager
def turn(*name: Hashable, seconds: float | None = None) -> Iterator[None]:
    """One at a time, of those who give the same name. Raises `TimeoutError` after waiting for `seconds`."""
    # PostgreSQL's connections come from a pool that all tables share. The next query takes one again.
    if connection.vendor == "postgresql" and not connection.in_atomic_block:
        connection.close()
    with _finding:
        queue = _turns.setdefault(name, threading.Semaphore())
    if not queue.acquire(timeout=seconds):
        raise TimeoutError
    try:
        yield
    finally:
        queue.release()
