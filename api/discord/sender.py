"""The threads that send, in each server process: one that watches, and one for each webhook that is taking its turn."""

import contextlib
import logging
import threading
import time

from django.db import DatabaseError, connection
from django.db.models.functions import Now

from api.discord import delivery, outbox, setup
from api.models import Webhook
from campaigns.models import Campaign
from core import live, relay

# A move wakes it at once. This is for what another process did, such as the command on SQLite.
SECONDS_BETWEEN_LOOKS = 3.0
AT_ONCE = 16
SECONDS_TO_FINISH = 3

logger = logging.getLogger(__name__)


class Sender:
    def __init__(self) -> None:
        self._topics: set[str] = set()
        self._turns: dict[int, threading.Thread] = {}
        self._woken = threading.Event()
        self._is_stopping = False

    def start(self) -> None:
        live.hub.observers.append(self._notice)
        threading.Thread(target=self._watch, name="discord", daemon=True).start()

    def stop(self) -> None:
        """A request that is cut short is made again at the next start, and Discord may then show it twice."""
        self._is_stopping, deadline = True, time.monotonic() + SECONDS_TO_FINISH
        for turn in list(self._turns.values()):
            with contextlib.suppress(RuntimeError):  # It has not started, and will do nothing.
                turn.join(deadline - time.monotonic())

    def _notice(self, topic: str | None) -> None:
        """This is all that a move pays."""
        if topic in (None, setup.TOPIC) or topic in self._topics:
            self._woken.set()

    def _watch(self) -> None:
        is_first_look = True
        while not self._is_stopping:
            self._woken.clear()
            pause = SECONDS_BETWEEN_LOOKS
            try:
                if is_first_look and not relay.is_in_use():
                    _end_old_leases()
                is_first_look = False
                pause = self._look()
            except DatabaseError:
                pass  # The pages and the relay report that.
            except Exception:
                logger.exception("The outbox could not be read")
            finally:
                connection.close()
            self._woken.wait(pause)

    def _look(self) -> float:
        """Returns how long until a webhook may be due. Those that have waited longest go first."""
        pause, rows = SECONDS_BETWEEN_LOOKS, outbox.waiting().order_by("not_before")
        found = list(rows.values_list("pk", "campaign", "has_work", "not_before", Now()))
        topics = {Campaign(pk=campaign).topic for _pk, campaign, *_rest in found}
        if topics - self._topics:
            pause = 0  # A move may have gone unnoticed since the query.
        self._topics = topics
        for pk, _campaign, has_work, not_before, now in found:
            if not has_work or pk in self._turns:
                continue
            if not_before > now:
                pause = min(pause, (not_before - now).total_seconds())
            elif len(self._turns) < AT_ONCE:
                self._turns[pk] = turn = threading.Thread(target=self._send, args=[pk], name="discord", daemon=True)
                turn.start()
        return pause

    def _send(self, pk: int) -> None:
        try:
            if not self._is_stopping:
                delivery.take_turn(pk)
        except Exception:
            logger.exception("A message for Discord has to wait")
            connection.close()
            time.sleep(SECONDS_BETWEEN_LOOKS)
        finally:
            connection.close()
            del self._turns[pk]
            self._woken.set()


def _end_old_leases() -> None:
    """SQLite has one server, so a lease can only be that of one which was killed."""
    if (held := Webhook.objects.exclude(lease="")).exists():
        held.update(lease="", not_before=Now())


sender = Sender()
