"""What the moves on an action share: finding it still open, and telling it to the log."""

from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _

from characters.models import Status
from core.errors import Stale
from sessions.engine.move import Move, thing
from sessions.models import Action, Entry, Kind
from sessions.rules.action import Side


def current(move: Move, action: Action, step: int | None = None) -> Action:
    action = move.fetch(action)
    if not action.is_open:
        raise Stale(_("That action is already over."))
    if step is not None and step != action.step:
        raise Stale(_("The dice have changed meanwhile, so nothing was done. Check, then try again."))
    # Undo may reopen this action: only over the same bowls, session and combat.
    move.open_session()
    move.rely_on(thing(move.running_mission(), "pool"), "encounter")
    if action.encounter:
        move.rely_on(thing(action.encounter, "pool"))
    return action


def log_action(move: Move, kind: Kind, action: Action, npc_pool: dict[str, Any] | None = None, **more: Any) -> Entry:
    roll, first = action.roll, action.first_roll
    hands = [*roll.squad.hands, *(roll.npcs.hands if roll.npcs else ())]
    took_part = {hand.character for hand in hands if hand.dice}
    people = list(move.campaign.characters.filter(Q(pk__in=took_part) | Q(status=Status.SQUAD)))
    facts = _side_facts(move, action.characteristic, roll.squad, first.squad) | {
        "description": action.description,
        "sat_out": [one.name for one in people if one.pk not in took_part],
        "difficulty": action.difficulty,
        "threshold": roll.threshold,
        "threshold_thrown": first.threshold,
        "ties_succeed": roll.ties_succeed,
        "typed": roll.typed,
    }
    if roll.npcs and first.npcs:
        encounter = move.running_encounter()
        facts["npcs"] = _side_facts(move, action.npc_characteristic, roll.npcs, first.npcs) | (npc_pool or {})
        facts |= {"encounter": encounter.name, "round": encounter.rounds + (kind != Kind.ROLL)}
    about = [one for one in people if one.pk in took_part]
    return move.log(kind, about, action=action, secret=False, **facts, **more)


def _side_facts(move: Move, characteristic: str, side: Side, thrown: Side) -> dict[str, Any]:
    return {
        "characteristic": characteristic,
        "characteristic_name": move.campaign.house.custom_name(characteristic),
        "participants": [{"name": hand.name, "score": hand.score, "dice": hand.dice} for hand in side.hands],
        "faces": list(side.faces),
        "faces_thrown": list(thrown.faces),
        "typed_positions": list(side.typed_positions),
        "modifier": side.modifier,
        "total": side.total,
    }
