"""Who is connected to each topic. It is kept in memory, so reading it costs a page no query.

Every few seconds, each process tells the others who listens to it. Whoever has not been named for a while is gone. That
covers a reload, the gap between two polls and a worker that died. Only tickets that have a `who` count.

A page shows somebody by a `lamp`, a region that is the same for every reader. So when they come or go, the pages that
have it are amended, and nothing is read or made again.
"""

import asyncio
import logging
import threading
import time
from collections.abc import Callable

from django.db import Error, connections

from core import live, regions, relay
from core.regions import Region

TICK_SECONDS = 0.5
TOLD_EVERY_SECONDS = 3
GONE_AFTER_SECONDS = 8
NAMES_A_NOTICE = 100  # PostgreSQL's notices hold 8,000 bytes.

logger = logging.getLogger(__name__)


def lamp(who: str, connected: frozenset[str]) -> Region:
    return regions.region(f"lamp-{who}", "core/lamp.html", is_on=who in connected)


class Register:
    def __init__(self, hub: live.Hub, clock: Callable[[], float] = time.monotonic) -> None:
        self._hub, self._clock = hub, clock
        # When each was last named, by topic.
        self._named: dict[str, dict[str, float]] = {}
        # Who has come or gone since the last `refresh`, as (topic, who).
        self._changed: set[tuple[str, str]] = set()
        self._lock = threading.Lock()

    def connected(self, topic: str) -> frozenset[str]:
        with self._lock:
            return frozenset(self._named.get(topic, ()))

    def note(self, notice: str) -> None:
        """From any thread. Each line is a name and a topic."""
        for line in notice.splitlines():
            who, _space, topic = line.partition(" ")
            with self._lock:
                named = self._named.setdefault(topic, {})
                if who not in named:
                    self._changed.add((topic, who))
                named[who] = self._clock()

    async def keep_fresh(self) -> None:
        while True:
            await asyncio.sleep(TICK_SECONDS)
            await self.refresh()

    async def refresh(self) -> None:
        listening = {(topic, who) for topic, ticket in self._hub.tickets if (who := getattr(ticket, "who", ""))}
        due = [f"{who} {topic}" for topic, who in listening if self._is_due(topic, who)]
        for at in range(0, len(due), NAMES_A_NOTICE):
            notice = "\n".join(due[at : at + NAMES_A_NOTICE])
            self.note(notice)
            if relay.is_in_use():
                await asyncio.to_thread(_tell_the_others, notice)
        self._drop_those_gone()
        with self._lock:
            changed, self._changed = self._changed, set()
        for topic, who in changed:
            self._hub.amend(topic, regions.render(lamp(who, self.connected(topic))))

    def _is_due(self, topic: str, who: str) -> bool:
        with self._lock:
            named_at = self._named.get(topic, {}).get(who)
        return named_at is None or self._clock() - named_at >= TOLD_EVERY_SECONDS

    def _drop_those_gone(self) -> None:
        oldest = self._clock() - GONE_AFTER_SECONDS
        with self._lock:
            gone = [(topic, who) for topic, named in self._named.items() for who, at in named.items() if at < oldest]
            for topic, who in gone:
                del self._named[topic][who]
                if not self._named[topic]:
                    del self._named[topic]
            self._changed.update(gone)


def _tell_the_others(notice: str) -> None:
    try:
        relay.send(notice, relay.PRESENCE)
    except Error as error:
        logger.error("Who is connected waits for the database: %s", error)
    finally:
        connections.close_all()


register = Register(live.hub)
