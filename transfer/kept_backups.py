"""The backups that the app keeps in its data folder, and how it thins them out."""

import contextlib
import re
import threading
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import DatabaseError, connection
from django.db.models import TextChoices
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.models import Campaign
from core import db, files
from transfer import backup


class Reason(TextChoices):
    SESSION = "session", gettext_lazy("After a session")
    START = "start", gettext_lazy("When the app started")
    DELETION = "deletion", gettext_lazy("Before deleting a campaign")
    RESTORE = "restore", gettext_lazy("Before a restore")
    FILE = "file", gettext_lazy("From a file")


ROUTINE = (Reason.SESSION, Reason.START)
# How many of the latest are kept. Each reason has its own count, so that none pushes out another's.
LATEST = {ROUTINE: 5, (Reason.DELETION,): 10, (Reason.RESTORE,): 5, (Reason.FILE,): 2}
# Of the routine ones, also the last of each of so many days, weeks and months. Only those that have one count.
PERIODS = {"%Y-%m-%d": 7, "%G-%V": 4, "%Y-%m": 6}
# Left free on the disk: a backup must not be why the next move fails.
HEADROOM = 100 * files.MEGABYTE

_STAMP = "%Y-%m-%d_%H-%M-%S_%f"
_NAME = re.compile(rf"([\d_-]{{26}})_({'|'.join(Reason.values)})\.zip")
_thinning = threading.Lock()


@dataclass(frozen=True)
class Kept:
    path: Path
    kept_at: datetime
    reason: Reason

    @property
    def name(self) -> str:
        return self.path.stem

    @cached_property
    def contents(self) -> backup.Contents | None:
        """None if it is damaged."""
        try:
            with zipfile.ZipFile(self.path) as archive:
                return backup.Contents.model_validate(backup.manifest_of(archive))
        except (OSError, *backup.DAMAGE):
            return None

    @property
    def made_at(self) -> datetime:
        return self.contents.made_at if self.contents else self.kept_at

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.contents else 0

    def open(self) -> contextlib.AbstractContextManager[backup.Opened]:
        return backup.opened(self.path, self.path.name)


def are_automatic() -> bool:
    """PostgreSQL has somebody who looks after it."""
    return connection.vendor == "sqlite"


def folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def every() -> list[Kept]:
    """The latest first. A file that somebody else put there is neither listed nor deleted."""
    found = []
    for path in folder().glob("*.zip"):
        if named := _NAME.fullmatch(path.name):
            with contextlib.suppress(ValueError):
                found.append(Kept(path, datetime.strptime(named[1], _STAMP).replace(tzinfo=UTC), Reason(named[2])))
    return sorted(found, key=lambda one: one.kept_at, reverse=True)


def named(name: str) -> Kept:
    if found := next((one for one in every() if one.name == name), None):
        return found
    raise ValidationError(_("That backup is no longer kept."))


def keep(reason: Reason) -> Kept:
    """Of what is here now."""
    with files.writing(folder()):
        backup.check_room(2 * db.sqlite_size() + HEADROOM)
        try:
            with backup.taken() as taken:
                return shelve(taken, reason)
        except DatabaseError as error:
            raise ValidationError(_("The database cannot be used: %s") % error) from error


def shelve(opened: backup.Opened, reason: Reason) -> Kept:
    now = timezone.now()
    kept = Kept(folder() / f"{now:{_STAMP}}_{reason}.zip", now, reason)
    with files.writing(folder()):
        folder().mkdir(0o700, exist_ok=True)
        opened.save(kept.path)
    with _thinning:
        # The new one comes first, even if the clock was set back.
        for one in surplus([kept, *(one for one in every() if one != kept)]):
            with contextlib.suppress(OSError):  # On Windows, one that is being read. Next time, then.
                one.path.unlink()
    return kept


def surplus(latest_first: list[Kept]) -> set[Kept]:
    wanted: set[Kept] = set()
    for reasons, number in LATEST.items():
        wanted.update([one for one in latest_first if one.reason in reasons][:number])
    for period, number in PERIODS.items():
        lasts: dict[str, Kept] = {}
        for one in latest_first:
            if one.reason in ROUTINE:
                lasts.setdefault(f"{one.kept_at:{period}}", one)
        wanted.update(list(lasts.values())[:number])
    return set(latest_first) - wanted


def lost_campaigns(kept: Iterable[Kept]) -> list[tuple[backup.CampaignLine, Kept]]:
    """Those that a backup holds and the app no longer does, each with its most recent backup."""
    seen, lost = set(Campaign.objects.values_list("slug", flat=True)), []
    for one in sorted(kept, key=lambda one: one.made_at, reverse=True):
        for line in one.contents.campaigns if one.contents else ():
            if line.slug not in seen:
                seen.add(line.slug)
                lost.append((line, one))
    return lost
