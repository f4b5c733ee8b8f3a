"""Rate limits, counted in each server process."""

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

    def spend(self, who: Hashable) -> None:
        """Raises `TooMany`, which the middleware turns into a refusal that says how long to wait."""
        window, elapsed = divmod(int(time.time()), self.seconds)
        cache, key = caches["limits"], f"{self.name}:{window}:{hash(who)}"
        cache.add(key, 0, self.seconds + 1)
        if cache.incr(key) > self.times:
            raise TooMany(self.seconds - elapsed)


def address(request: HttpRequest) -> str:
    """A whole convention may share one. Behind a trusted proxy, the server has already read X-Forwarded-For."""
    return str(request.META.get("REMOTE_ADDR", ""))
