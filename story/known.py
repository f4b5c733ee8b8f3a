"""Which NPCs a viewer knows of, and the address of an NPC or a dossier in the archives."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Q, QuerySet
from django.urls import reverse

from campaigns.access import Viewer
from campaigns.models import Campaign
from characters.models import Character
from core.text import fold
from sessions.models import Entry
from sessions.moves.combat import FightJoined, FightStarted
from story.models import Dossier, Showing

ENGAGEMENTS = (FightStarted.kind, FightJoined.kind)


def known_npcs(viewer: Viewer) -> "QuerySet[Character]":
    """House rule: players know the name, the family and the picture of those whom they fought or were shown."""
    npcs = viewer.campaign.characters.filter(is_npc=True)
    if viewer.is_gm:
        return npcs
    shown = Showing.visible_to(viewer).filter(npc__isnull=False)
    return npcs.filter(Q(pk__in=fights_of(npcs).values("character")) | Q(pk__in=shown.values("npc")))


def dossiers_of(campaign: Campaign, npcs: Iterable[Character]) -> dict[int, Dossier]:
    """By each NPC's id, the person's dossier that bears its name. The archives file them together."""
    names = {npc.pk: fold(npc.name) for npc in npcs}
    if not names:
        return {}
    people = campaign.dossiers.filter(kind=Dossier.Kind.PERSON, folded_name__in=names.values())
    oldest = {one.folded_name: one for one in people.reverse()}
    return {pk: oldest[name] for pk, name in names.items() if name in oldest}


def fights_of(npcs: Any, also: Iterable[str] = ()) -> QuerySet[Any]:
    """A row for each NPC in each entry in force that sent it in, or that is of a kind in `also`.

    It goes from the NPCs to their entries: looking for entries by their kind would go through the whole log.
    """
    links = Entry.characters.through.objects.filter(character__in=npcs, entry__reversal=None)
    return links.filter(entry__kind__in=[*ENGAGEMENTS, *also])


def key_of(row: Dossier | Character) -> str:
    """It never changes. It needs only a dossier's `reference`, or an NPC's id."""
    return f"dossier-{row.reference}" if isinstance(row, Dossier) else f"npc-{row.pk}"


def address_of(viewer: Viewer, key: str) -> str:
    """An NPC who is filed with a dossier, or with others of its kind, has an address that leads to that page."""
    return reverse("play:record", args=[viewer.campaign.slug, key])
