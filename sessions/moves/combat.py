"""Encounters: who is in the fight, and who has left it. The rounds are in `actions`."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import Character, Status
from sessions.engine.move import Move, logged
from sessions.models import Encounter, Entry, Kind
from sessions.moves.pools import set_pool
from sessions.rules.pool import Pool


@logged
def engage(move: Move, *, npcs: Sequence[Character], name: str = "", dice: int | None = None) -> Entry:
    """Starts a combat, or adds to the one under way. House rule: 4 dice for each NPC, unless the GM says."""
    move.open_session()
    move.check_no_open_action()
    npcs = list(dict.fromkeys(map(move.fetch, npcs)))
    if not npcs:
        raise ValidationError(_("Pick at least one NPC."))
    for npc in npcs:
        if not npc.is_npc or npc.status != Status.RESERVE:
            raise ValidationError(_("%s is not an NPC waiting in the wings.") % npc.name)
        move.change(npc, status=Status.ENGAGED)
    added = Pool.of(len(npcs)) if dice is None else Pool(dice)
    encounter, kind = move.encounter(), Kind.NPC_JOINED
    if encounter is None:
        encounter, kind = (
            move.add(Encounter(mission=move.running_mission(), name=name, pot=0)),
            Kind.ENCOUNTER_STARTED,
        )
        move.touch("encounter")
    pool = set_pool(move, encounter, encounter.pool.resize(encounter.pool.size + added.size))
    return move.log(kind, npcs, encounter=encounter.name, names=[npc.name for npc in npcs], npcs=pool)


@logged
def put_out(move: Move, *, npc: Character, fled: bool = False) -> Entry:
    """An NPC who falls can be looted. One who flees can come back."""
    move.running_encounter()
    npc = move.fetch(npc)
    if npc.status != Status.ENGAGED:
        raise ValidationError(_("%s is not in the fight.") % npc.name)
    if fled:
        move.change(npc, status=Status.RESERVE)
    else:
        move.change(npc, status=Status.DEAD, physical_health=0)
    return move.log(Kind.NPC_OUT, [npc], secret=False, name=npc.name, fled=fled)


@logged
def end(move: Move) -> Entry:
    move.check_no_open_action()
    encounter = move.running_encounter()
    disengage(move, encounter)
    return move.log(Kind.ENCOUNTER_ENDED, encounter=encounter.name, rounds=encounter.rounds)


def disengage(move: Move, encounter: Encounter) -> None:
    for npc in move.campaign.characters.filter(status=Status.ENGAGED):
        move.change(npc, status=Status.RESERVE)
    move.change(encounter, is_running=False)
    move.touch("encounter")
