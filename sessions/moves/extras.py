"""Extras are NPCs who were improvised or copied. Their files close once they have served, or they would pile up."""

from collections.abc import Iterable

from characters.models import Character, Status
from sessions.engine.move import Move
from sessions.models import Entry, Kind

# An extra whom the GM has edited stays on file. Not the entries' classes, whose modules import this one.
EDITS = (Kind.EDITED, Kind.PORTRAIT)


def among(move: Move, npcs: Iterable[Character]) -> list[Character]:
    npcs = list(npcs)
    log = Entry.objects.about(*npcs).in_force()
    made = set(log.filter(kind=Kind.PREPARED, facts__extras=True).values_list("characters", flat=True))
    edited = set(log.filter(kind__in=EDITS).values_list("characters", flat=True))
    return [npc for npc in npcs if npc.pk in made - edited and not npc.gm_notes]


def dismiss_those_who_fled(move: Move) -> None:
    """They could come back for as long as the mission lasted."""
    flights = Entry.objects.filter(mission=move.running_mission(), kind=Kind.NPC_OUT).in_force()
    for npc in among(move, move.campaign.characters.filter(status=Status.RESERVE, entries__in=flights).distinct()):
        move.change(npc, status=Status.RETIRED)
