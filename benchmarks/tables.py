"""Tables to measure, seeded through the models. `--against` calls another commit's `seed`, so it keeps its shape."""

from dataclasses import dataclass
from random import Random

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction
from django.test import Client

from benchmarks.play import PLAYERS, THROW
from campaigns.access import SEAT_KEYS, Role, Viewer
from campaigns.models import Campaign, User
from sessions.engine.declaration import execute
from sessions.models import Entry

SCENE = """> Three guests sip sulphur tea and avoid each other's eyes. Far off, something like a whistle.

Each hides a small shame and holds a real clue. On a failure they get the clue, but [[Dawn]] comes nearer.

The chimera walks in her sleep, and thinks that she did it. [[Question her heads apart: Cunning, Hard]].

> "Granted." Three seconds. "Again? Fine. Granted." Three seconds. And then the wall.

The sphinx saw it all, but testifies only in riddles. [[Help him out: Social, Medium]]. Then show the [[Floor plan]].
"""


@dataclass
class Seeded:
    slug: str
    gm_cookie: str
    phone_cookies: list[str]


@transaction.atomic
def seed(name: str, entries: int = 100) -> Seeded:
    """Six seated characters with an item each, in a scene with a clock. The log before it is copies of one roll."""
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
    mission = do("start-mission").mission
    assert mission
    campaign.dossiers.create(name="Floor plan", text="The baths, from above.")
    mission.clocks.create(name="Dawn", is_public=True)
    execute(Viewer(campaign, Role.OWNER), "add-scene", {"mission": mission.pk, "title": "The lounge", "text": SCENE})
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
    do("go-to-scene", scene=mission.scenes.get().pk)
    browser = Client()
    browser.force_login(owner)
    gm_cookie = f"{settings.SESSION_COOKIE_NAME}={browser.cookies[settings.SESSION_COOKIE_NAME].value}"
    return Seeded(campaign.slug, gm_cookie, cookies)
