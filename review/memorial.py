"""The dead, and who replaced whom."""

from collections import defaultdict
from typing import Any

from django.db.models import Count, Max, Min, Q

from campaigns.access import Viewer
from characters.models import Character, Status
from sessions.models import Death, Entry, Reinforcement
from sessions.moves.actions import Settled
from sessions.moves.deaths import Arrived, Died
from sessions.moves.missions import MissionStarted
from sessions.moves.roster import Joined


def graves(viewer: Viewer) -> list[dict[str, Any]]:
    """Newest first, each with its length of service."""
    deaths = Death.objects.filter(character__in=Character.visible_to(viewer)).select_related(
        "character__campaign", "mission"
    )
    served = (
        Entry.visible_to(viewer)
        .in_force()
        .filter(
            characters__status=Status.DEAD,
            kind__in=[Joined.kind, Arrived.kind, MissionStarted.kind, Settled.kind, Died.kind],
        )
        .order_by()
        .values("characters")
        .annotate(
            missions=Count("mission", distinct=True),
            rolls=Count("pk", filter=Q(kind=Settled.kind)),
            enlisted=Min("time"),
            died=Max("time", filter=Q(kind=Died.kind)),
        )
    )
    service = {row["characters"]: row for row in served}
    return [
        {"death": death, "character": death.character, **service.get(death.character_id, {})}
        for death in deaths.reverse()
    ]


def lines(viewer: Viewer) -> list[tuple[str, list[Character]]]:
    """Each player's characters in order. With no player named, the reinforcements say who follows whom."""
    arrivals = Reinforcement.objects.filter(mission__campaign=viewer.campaign, status=Reinforcement.Status.ARRIVED)
    replaces = dict(arrivals.values_list("newcomer", "death__character"))
    characters = Character.visible_to(viewer).filter(is_npc=False).exclude(status=Status.RESERVE).in_bulk()
    fell = {
        pk: at
        for at, pk in enumerate(Death.objects.filter(character__in=characters).values_list("character", flat=True))
    }
    line_of: dict[int | None, str | int] = {}
    found: dict[str | int, list[Character]] = defaultdict(list)
    for pk in sorted(characters, key=lambda pk: fell.get(pk, len(fell))):
        line_of[pk] = characters[pk].player or line_of.get(replaces.get(pk), pk)
        found[line_of[pk]].append(characters[pk])
    return [
        (key if isinstance(key, str) else "", line) for key, line in found.items() if any(one.is_dead for one in line)
    ]
