"""The GM's hand in the bowls."""

from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from sessions.engine.move import Move, logged, thing
from sessions.models import Entry, Kind, PoolHolder
from sessions.models.mission import MAX_SQUAD_SIZE
from sessions.rules.pool import DICE_PER_CHARACTER, Pool


def set_pool(move: Move, holder: PoolHolder, pool: Pool) -> dict[str, Any]:
    """Returns the facts that every change of a pool logs."""
    before = holder.pool
    move.touch(thing(holder, "pool"))
    move.change(holder, pool=pool)
    return {
        "pot_before": before.pot,
        "cemetery_before": before.cemetery,
        "pot_after": pool.pot,
        "cemetery_after": pool.cemetery,
    }


def _holder(move: Move, npcs: bool) -> PoolHolder:
    move.check_no_open_action()
    return move.running_encounter() if npcs else move.running_mission()


def _log_change(move: Move, kind: Kind, holder: PoolHolder, pool: Pool, npcs: bool, **facts: Any) -> Entry:
    if pool == holder.pool:
        raise ValidationError(_("That would leave the bowls as they are."))
    change = set_pool(move, holder, pool)
    return move.log(kind, **facts, **({"npcs": change} if npcs else change))


@logged
def rest(move: Move, *, dice: int | None = None, npcs: bool = False) -> Entry:
    holder = _holder(move, npcs)
    dice = holder.pool.usual_rest if dice is None else dice
    if not holder.cemetery:
        raise ValidationError(_("The Cemetery is empty: there is no die to bring back."))
    if not 1 <= dice <= holder.cemetery:
        raise ValidationError(_("A rest can bring back from 1 to %s dice.") % holder.cemetery)
    return _log_change(move, Kind.REST, holder, holder.pool.revive(dice), npcs, dice=dice)


@logged
def move_dice(move: Move, *, to_pot: int, npcs: bool = False) -> Entry:
    """A negative number goes the other way."""
    holder = _holder(move, npcs)
    return _log_change(move, Kind.DICE_MOVED, holder, holder.pool.revive(to_pot), npcs, to_pot=to_pot)


@logged
def resize(move: Move, *, size: int, npcs: bool = False) -> Entry:
    holder = _holder(move, npcs)
    return _log_change(move, Kind.POOL_RESIZED, holder, holder.pool.resize(size), npcs, size=size)


def recount(move: Move, players: int) -> dict[str, Any]:
    """Counts more or fewer players in the mission, with their dice. Returns the facts."""
    mission = move.running_mission()
    move.check_no_open_action()
    if not players or not 1 <= mission.squad_size + players <= MAX_SQUAD_SIZE:
        raise ValidationError(_("A mission counts from 1 to %s players.") % MAX_SQUAD_SIZE)
    move.change(mission, squad_size=mission.squad_size + players)
    pool = mission.pool.resize(max(0, mission.pool.size + DICE_PER_CHARACTER * players))
    return {"squad_size": mission.squad_size, **set_pool(move, mission, pool)}


@logged
def resize_squad(move: Move, *, players: int) -> Entry:
    return move.log(Kind.SQUAD_RESIZED, **recount(move, players))
