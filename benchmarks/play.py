"""A seeded table, played over HTTP. It uses nothing that 1.0.0's server lacks, so that commits can be compared."""

import asyncio
import re
import secrets
import time
from dataclasses import dataclass, field

from benchmarks.client import Connection, Listener

PLAYERS = 6
THROW: dict[str, object] = {"characteristic": "physique", "difficulty": "medium"}

# What tells a write's push from one that only says who is connected.
_ENTRY = re.compile(rb'data-sequence="(\d+)"')


@dataclass
class Table:
    port: int
    slug: str
    gm_cookie: str
    phone_cookies: list[str]
    open_action: dict[str, object] | None = None
    pot: int = 4 * PLAYERS
    # The bytes that each write sent to all the listeners.
    pushed: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.gm, self.listeners = Connection(self.port, self.gm_cookie), list[Listener]()

    def path(self, rest: str) -> str:
        return f"/c/{self.slug}/{rest}"

    async def connect(self) -> None:
        """The six phones and the GM's page."""
        await self._listen([*self.phone_cookies, self.gm_cookie], "stream/")

    async def wander(self) -> None:
        """The six phones, left on pages that are not the table's."""
        await self._listen(self.phone_cookies, "stream/?page=summons")

    async def _listen(self, cookies: list[str], stream: str) -> None:
        self.listeners = [Listener(self.port, cookie, self.path(stream)) for cookie in cookies]
        for listener in self.listeners:
            await listener.open()

    def disconnect(self) -> None:
        for listener in self.listeners:
            listener.close()
        self.gm.close()

    async def write(self) -> float:
        """A throw for all six, its settling, or a rest. Returns its delay to the last listener."""
        move, form = (
            ("settle", self.open_action) if self.open_action else ("rest", {}) if self.pot < 14 else ("throw", THROW)
        )
        start = time.perf_counter()
        status, _body = await self.gm.request(self.path(f"moves/{move}/"), {**form, "key": secrets.token_hex()})
        assert status == 204, status
        arrivals = await asyncio.gather(*(listener.page(_ENTRY) for listener in self.listeners))
        # Only what has changed arrives. A throw opens an action.
        patch = arrivals[0][1]
        action, step = re.search(rb'id="action(\d+)"', patch), _ENTRY.findall(patch)[0]
        self.open_action = {"action": int(action[1]), "step": int(step)} if action else None
        if pot := re.search(rb'id="pot-squad">(\d+)', patch):
            self.pot = int(pot[1])
        self.pushed.append(sum(len(page) for _arrival, page in arrivals))
        return max(arrival for arrival, _page in arrivals) - start
