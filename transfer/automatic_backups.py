"""A server on SQLite backs itself up when it starts and after each session, in a thread that nobody waits for."""

import logging
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import connections
from django.utils import timezone

from campaigns.models import Campaign
from sessions.moves.missions import AFTER_A_SESSION
from transfer import kept_backups
from transfer.kept_backups import Reason

ON_START_EVERY = timedelta(days=1)

logger = logging.getLogger(__name__)


class Clerk:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "backups")
        self._is_asked = False
        # Whether the last one could not be written, which the backups' page says.
        self.has_failed = False

    def begin(self) -> None:
        if kept_backups.are_automatic():
            AFTER_A_SESSION.append(self.ask)
            if _is_due():
                self.ask(Reason.START)

    def ask(self, reason: Reason = Reason.SESSION) -> None:
        """Does nothing while a backup is waiting to begin, since that one will hold the same data."""
        if not self._is_asked:
            self._is_asked = True
            self._thread.submit(self._write, reason)

    def finish(self) -> None:
        """Waits for the one under way: a GM often stops the app just after ending a session."""
        self._thread.shutdown()

    def _write(self, reason: Reason) -> None:
        self._is_asked, self.has_failed = False, False
        try:
            kept_backups.keep(reason)
        except ValidationError as error:
            self.has_failed = True
            logger.error("No backup: %s", " ".join(error.messages))
        except Exception:
            self.has_failed = True
            logger.exception("No backup")
        finally:
            connections.close_all()


def _is_due() -> bool:
    now, routine = timezone.now(), (one for one in kept_backups.every() if one.reason in kept_backups.ROUTINE)
    return Campaign.objects.exists() and all(abs(now - one.kept_at) >= ON_START_EVERY for one in routine)


clerk = Clerk()
