"""Once the dice are on the table: play powers, then settle or cancel."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import Character, Item, Status
from core.errors import Stale
from sessions.engine.move import Move, logged
from sessions.models import Action, Entry, Kind
from sessions.moves.open_action import current, log_action
from sessions.moves.pools import set_pool
from sessions.rules import powers


@logged
def play_power(
    move: Move,
    *,
    action: Action,
    holder: Character | Item,
    step: int | None = None,
    positions: Sequence[int] = (),
    down: bool = False,
    faces: Sequence[int] = (),
) -> Entry:
    action, holder = _rolled(move, action, step), move.fetch(holder)
    holder.use()
    owner = holder if isinstance(holder, Character) else holder.carrier
    assert owner
    assert holder.power
    owner, power, before = move.fetch(owner), holder.power, action.roll
    if owner.status not in (Status.SQUAD, Status.ENGAGED):
        raise ValidationError(_("%s is not at the table.") % owner.name)
    roll = powers.play(before, power, owner.pk, powers.Aim(positions, down, faces), move.dice)
    move.change(action, roll=roll, step=move.next_sequence, spent=[*action.spent, holder.token])
    facts: dict[str, Any] = {}
    if power.touches_dice:
        old, new = (powers.touched_side(state, power, owner.pk) for state in (before, roll))
        assert old
        assert new
        touched = sorted(set(positions))
        facts = {
            "faces_before": [old.faces[at] for at in touched],
            "faces_after": [new.faces[at] for at in touched],
            "typed": bool(faces),
        }
    return move.log(
        Kind.POWER,
        [owner],
        action=action,
        name=owner.name,
        power=power.name,
        effect=power.effect.value,
        amount=power.amount,
        text=power.text,
        uses=None if owner.is_npc else holder.uses,
        total_before=before.squad.total,
        threshold_before=before.threshold,
        total=roll.squad.total,
        threshold=roll.threshold,
        **facts,
    )


@logged
def settle(move: Move, *, action: Action, step: int | None = None, ruling: bool | None = None) -> Entry:
    """`ruling` is the GM's last word, when it is not the dice's."""
    action, mission = _rolled(move, action, step), move.running_mission()
    roll = action.roll
    success = roll.success if ruling is None else ruling
    if success is None:
        raise ValidationError(_("Neither side has a die: say who wins this round."))
    facts = set_pool(move, mission, mission.pool.settle(roll.squad.faces))
    if roll.npcs:
        encounter = move.running_encounter()
        facts["npc_pool"] = set_pool(move, encounter, encounter.pool.settle(roll.npcs.faces))
        move.change(encounter, rounds=encounter.rounds + 1)
    return _close(
        move,
        action,
        Action.Status.SETTLED,
        Kind.ROLL,
        **facts,
        success=success,
        overruled=success != roll.success,
    )


@logged
def cancel(move: Move, *, action: Action, step: int | None = None) -> Entry:
    """The dice go back as they came, and the powers played are refunded."""
    action = current(move, action, step)
    for token in action.spent:
        model, pk = token.split("-")
        found: Any = (Item if model == "item" else Character).objects.filter(pk=pk).first()
        if found and (holder := move.watch(found)).uses is not None and holder.uses_spent:
            holder.set_uses(holder.uses + 1)
    return _close(move, action, Action.Status.CANCELLED, Kind.CANCELLED, rolled=action.is_rolled)


@logged
def fail_for_want_of_dice(move: Move) -> Entry:
    move.open_session()
    if move.running_mission().pot:
        raise Stale(_("The Pot is not empty."))
    return move.log(Kind.NO_DICE)


def _rolled(move: Move, action: Action, step: int | None) -> Action:
    action = current(move, action, step)
    if not action.is_rolled:
        raise Stale(_("Some dice are still to be rolled."))
    return action


def _close(move: Move, action: Action, status: Action.Status, kind: Kind, **facts: Any) -> Entry:
    move.change(action, status=status, step=move.next_sequence)
    move.touch("table")
    return log_action(move, kind, action, **facts)
