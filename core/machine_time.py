"""Pages show times in the browser's zone. Commands have no browser, and use the machine's."""

import contextlib
import os
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, tzinfo

from django.conf import settings
from django.utils import timezone


class _MachineZone(tzinfo):
    """Asks the system about each moment, since Windows does not give its zone a name that `zoneinfo` knows."""

    def fromutc(self, moment: datetime) -> datetime:
        return moment.replace(tzinfo=UTC).astimezone()

    def utcoffset(self, moment: datetime | None) -> timedelta | None:
        return moment.replace(tzinfo=None).astimezone().utcoffset() if moment else None

    def dst(self, moment: datetime | None) -> None:
        return None

    def tzname(self, moment: datetime | None) -> str:
        return "local"


def _set_process_zone(name: str | None) -> None:
    if not hasattr(time, "tzset"):  # Windows, where Django leaves the zone alone.
        return
    if name is None:
        os.environ.pop("TZ", None)
    else:
        os.environ["TZ"] = name
    time.tzset()


@contextlib.contextmanager
def machine_time() -> Iterator[None]:
    _set_process_zone(settings.MACHINE_TZ)
    try:
        with timezone.override(_MachineZone()):
            yield
    finally:
        _set_process_zone(settings.TIME_ZONE)
