"""One server at a time holds the data folder, and leaves its port there for whoever comes next."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import filelock
from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from core.text import whole_number

LOCK, PORT, LAST_PORT = "server.lock", "server.port", "last.port"


class InUse(ValidationError):
    """`port` is 0 while the other server is still starting."""

    def __init__(self) -> None:
        self.port = _read_port(PORT)
        where = f"{settings.DATA_DIR}, http://127.0.0.1:{self.port}/" if self.port else settings.DATA_DIR
        super().__init__(
            _("The app is already running on this data folder (%s). Stop it first: close its window, or press Ctrl+C.")
            % where
        )


def path(name: str) -> Path:
    return Path(settings.DATA_DIR, name)


@contextlib.contextmanager
def held() -> Iterator[None]:
    """Raises `InUse`. The lock is the system's, which lets go of it however the process ends."""
    lock = filelock.FileLock(path(LOCK))
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise InUse from None
    except OSError as error:
        raise ValidationError(
            _("The data folder cannot be used (%s). Set TRASH_DATA_DIR to another one.") % error
        ) from error
    try:
        withdraw_port()  # A killed server's.
        yield
    finally:
        lock.release()


def publish_port(port: int) -> None:
    for name in (LAST_PORT, PORT):
        with contextlib.suppress(OSError):  # On a full disk, the campaigns can still be read.
            path(name).write_text(f"{port}\n")


def withdraw_port() -> None:
    """So that `start` waits for the folder, rather than opening a server that no longer answers."""
    with contextlib.suppress(OSError):
        path(PORT).write_text("")


def last_port() -> int:
    return _read_port(LAST_PORT)


def _read_port(name: str) -> int:
    try:
        port = whole_number(path(name).read_text(errors="replace").strip())
    except OSError:
        return 0
    return port if port <= 65535 else 0
