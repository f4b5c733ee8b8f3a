"""Tables to measure: seeded through the models, then played over HTTP."""

import asyncio
import re
import secrets
import time
from dataclasses import dataclass
from random import Random

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction
from django.test import Client

from benchmarks.client import Connection, Listener
from campaigns.access import SEAT_KEYS, Role, Viewer
from campaigns.models import Campaign, User
from sessions.engine.declaration import execute
from sessions.models import Entry

PLAYERS = 6
THROW: dict[str, object] = {"characteristic": "physique", "difficulty": "medium"}


@dataclass
class Table:
    slug: str
    gm_cookie: str
    phone_cookies: list[str]
    open_action: dict[str, object] | None = None
    pot: int = 4 * PLAYERS

    def path(self, rest: str) -> str:
        return f"/c/{self.slug}/{rest}"

    async def connect(self, port: int, *, with_gm_page: bool = False) -> None:
        self.gm = Connection(port, self.gm_cookie)
        cookies = [*self.phone_cookies, self.gm_cookie] if with_gm_page else self.phone_cookies
        self.listeners = [Listener(port, cookie, self.path("stream/")) for cookie in cookies]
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
        arrivals = await asyncio.gather(*(listener.page() for listener in self.listeners))
        # Only what has changed arrives. A throw opens an action.
        patch = arrivals[0][1]
        action, step = re.search(rb'id="action(\d+)"', patch), re.findall(rb'data-sequence="(\d+)"', patch)[0]
        self.open_action = {"action": int(action[1]), "step": int(step)} if action else None
        if pot := re.search(rb'id="pot-squad">(\d+)', patch):
            self.pot = int(pot[1])
        return max(arrival for arrival, _page in arrivals) - start


@transaction.atomic
def seed(name: str, entries: int = 100) -> Table:
    """Six seated characters with an item each, on a mission whose log is filled out with copies of one roll."""
    dice, owner = Random(1), User.objects.create(username=name)
    campaign = Campaign.objects.create(owner=owner, name=name)

    def do(move: str, **data: object) -> Entry:
        return execute(Viewer(campaign, Role.OWNER), move, data, dice=dice)[-1]

    do("roll-reserve", number=PLAYERS)
    magic = [one for one in campaign.house.gear.values() if one.power]
    cookies = []
    for number, character in enumerate(campaign.characters.all()):
        seat = campaign.seats.create(name=f"Seat {number}")
        do("join", character=character.pk)
        do("seat", character=character.pk, seat=seat.pk)
        do("add-listed-item", carrier=character.pk, gear=magic[number].name)
        session = SessionStore()
        session[SEAT_KEYS] = [seat.key]
        session.create()
        cookies.append(f"{settings.SESSION_COOKIE_NAME}={session.session_key}")
    do("start-mission")
    thrown = do("throw", **THROW)
    roll = do("settle", action=thrown.action_id, step=thrown.sequence)
    copied = {
        "campaign": campaign,
        "mission": roll.mission,
        "session": roll.session,
        "facts": roll.facts,
        "identities": roll.identities,
        "kind": roll.kind,
    }
    Entry.objects.bulk_create(
        (Entry(sequence=at + 1, **copied) for at in range(roll.sequence, entries)), batch_size=500
    )
    browser = Client()
    browser.force_login(owner)
    gm_cookie = f"{settings.SESSION_COOKIE_NAME}={browser.cookies[settings.SESSION_COOKIE_NAME].value}"
    return Table(campaign.slug, gm_cookie, cookies)
