"""The dead, and who replaced whom."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Exists, Max, Min, OuterRef, Q, QuerySet, Subquery

from campaigns.access import Viewer
from characters.models import Character, Status
from core.text import fold
from review.career import SERVICE
from review.names import Names
from sessions.engine.facts import Who
from sessions.models import Death, Entry, Reinforcement
from sessions.moves.actions import Settled
from sessions.moves.deaths import Died


def deaths_seen_by(viewer: Viewer) -> QuerySet[Death]:
    """Newest first."""
    deaths = Death.objects.filter(character__in=Character.visible_to(viewer))
    return deaths.select_related("character__campaign", "mission").reverse()


def graves(viewer: Viewer, deaths: Iterable[Death]) -> list[dict[str, Any]]:
    """Each with its length of service."""
    deaths = list(deaths)
    served = (
        _service(viewer)
        .filter(character__in=[death.character_id for death in deaths])
        .values("character")
        .annotate(
            missions=Count("entry__mission", distinct=True),
            rolls=Count("pk", filter=Q(entry__kind=Settled.kind)),
            enlisted=Min("entry__time"),
            died=Max("entry__time", filter=Q(entry__kind=Died.kind)),
        )
    )
    service, names = {row.pop("character"): row for row in served}, Names(viewer.campaign)
    return [
        {"death": death, "character": death.character, "name": names.today(Who.of(death.character)).name}
        | service.get(death.character_id, {})
        for death in deaths
    ]


@dataclass(frozen=True)
class Successor:
    """One of the characters in a line of succession."""

    name: str
    player: str
    is_dead: bool


def lines(viewer: Viewer) -> list[tuple[str, list[Successor]]]:
    """Each player's characters in order. One whose player has no line yet follows the character that it replaces."""
    arrivals = Reinforcement.objects.filter(mission__campaign=viewer.campaign, status=Reinforcement.Status.ARRIVED)
    replaces, names = dict(arrivals.values_list("newcomer", "death__character")), Names(viewer.campaign)
    found: list[list[Successor]] = []
    by_player: dict[str, list[Successor]] = {}
    by_character: dict[int | None, list[Successor]] = {}
    for character in in_order_of_enlistment(viewer):
        line = by_player.get(fold(character.player)) or by_character.get(replaces.get(character.pk))
        if line is None:
            found.append(line := [])
        line.append(Successor(names.today(Who.of(character)).name, character.player, character.is_dead))
        by_character[character.pk] = line
        if character.player:
            by_player[fold(character.player)] = line
    return [
        (", ".join({fold(one.player): one.player for one in line if one.player}.values()), line)
        for line in found
        if any(one.is_dead for one in line)
    ]


def in_order_of_enlistment(viewer: Viewer) -> list[Character]:
    # These links are written in the log's order, so the first that fits is found without reading the others.
    first = _service(viewer).filter(character=OuterRef("pk")).order_by("pk").values("entry__sequence")[:1]
    served = Character.visible_to(viewer).filter(is_npc=False).exclude(status=Status.RESERVE)
    return list(served.order_by(Subquery(first).asc(nulls_last=True), "pk"))


def _service(viewer: Viewer) -> QuerySet[Any]:
    """The links from characters to the entries of their service. Asked from the entries, SQLite reads the whole log."""
    entries = Entry.visible_to(viewer).in_force().filter(kind__in=SERVICE)
    return Entry.characters.through.objects.filter(Exists(entries.filter(pk=OuterRef("entry"))))
