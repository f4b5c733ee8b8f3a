"""A restore changes the rows and the secret key together, though one is in the database and the other in a file.

The new key is written beside the old one, and the restore's transaction leaves a mark. Whoever then finds that key,
be it after a kill, puts it in place if the mark was committed, and drops it if not.
"""

import contextlib
import os
from collections.abc import Callable, Iterator
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.models import Session
from django.utils import timezone

from core import files

KEY = "secret-key"


@contextlib.contextmanager
def offered(key: str) -> Iterator[Callable[[], object]]:
    """Around a transaction, which takes the key by calling what this gives."""
    with files.scratch_folder() as folder:
        path = Path(settings.DATA_DIR, f"{KEY}.{folder.name}")
        # The mark is an empty browser session, which needs no table of its own.
        mark = Session(folder.name, expire_date=timezone.now() + timedelta(seconds=settings.SESSION_COOKIE_AGE))
        try:
            path.touch(0o600)
            with path.open("w") as file:
                file.write(key)
                file.flush()
                os.fsync(file.fileno())
            yield mark.save
        finally:  # Ctrl+C can come just after the commit too.
            _settle(path)


def settle_what_kills_left() -> None:
    for path in settings.DATA_DIR.glob(f"{KEY}.scratch-*"):
        if not files.is_scratch_in_use(path.suffix[1:]):
            with files.writing(path), contextlib.suppress(FileNotFoundError):  # Another command was quicker.
                _settle(path)


def _settle(path: Path) -> None:
    mark = Session.objects.filter(pk=path.suffix[1:])
    if mark.exists():
        settings.SECRET_KEY = path.read_text()
        path.replace(path.with_name(KEY))
        mark.delete()
    else:
        path.unlink(missing_ok=True)
