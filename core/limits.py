"""Rate limits, counted in each server process."""

import sys
import time
from collections.abc import Hashable
from dataclasses import dataclass

from django.core.cache import caches
from django.http import HttpRequest

from core.errors import TooMany


@dataclass(frozen=True)
class Limit:
    name: str
    times: int
    seconds: int

    def spend(self, who: Hashable, amount: int = 1) -> None:
        """Raises `TooMany`, which the middleware turns into a refusal that says how long to wait."""
        window, elapsed = divmod(int(time.time()), self.seconds)
        cache, key = caches["limits"], f"{self.name}:{window}:{hash(who)}"
        cache.add(key, 0, 2 * self.seconds)
        if cache.incr(key, amount) > self.times and amount > 0:
            raise TooMany(self.seconds - elapsed)


# By address, so loose enough for a whole convention.
ACCOUNT_ATTEMPTS = Limit("accounts", 200, 300)
JOINS = Limit("joins", 1500, 600)
SCREEN_CODES = Limit("screen-codes", 15, 300)  # Only the wrong ones count.
BUILDS = Limit("builds", 300, 60)  # The builder with no account: its pages and its dice.
TALLIES = Limit("tallies", 3000, 60)  # Its running figures, which follow each key.
# For the whole computer.
TABS_OPENED = Limit("tabs", 5, 300)
# By person.
PASSWORD_ATTEMPTS = Limit("passwords", 10, 300)
WRITES = Limit("writes", 3000, 60)
DISCORD_TESTS = Limit("discord", 20, 60)
PRINTS = Limit("prints", 120, 60)
# Open at once.
STREAMS_A_TOPIC = 200
# On Windows the event loop fails past 512 sockets, listeners included. Streams leave room there for requests.
CONNECTIONS, STREAMS = (450, 300) if sys.platform == "win32" else (None, 3000)
# Those of programs are counted apart, so that they cannot take the phones' room.
WATCHERS_A_TOPIC, WATCHERS = 20, STREAMS // 6


def person(request: HttpRequest) -> Hashable:
    return request.user.pk or request.session.session_key or address(request)


def address(request: HttpRequest) -> str:
    """A whole convention may share one. Behind a trusted proxy, the server has already read X-Forwarded-For."""
    return str(request.META.get("REMOTE_ADDR", ""))
