"""An action or a combat round: throw, play powers, then settle or cancel."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from campaigns.house import MAX_THRESHOLD
from campaigns.words import CHARACTERISTICS, Difficulty
from characters.models import Character, Item, Status
from core.errors import Stale
from sessions.models import Action, Bowls, Encounter, Entry, Kind
from sessions.play.bowls import set_pool
from sessions.play.move import Move, logged, thing
from sessions.rules import dice, powers
from sessions.rules.action import Hand, Roll, Side
from sessions.rules.pool import Pool


def draw(characters: Sequence[Character], characteristic: str, pool: Pool) -> Side:
    if characteristic not in CHARACTERISTICS:
        raise ValidationError(_("Pick a characteristic."))
    scores = [character.build.score(characteristic) for character in characters]
    draws = zip(characters, scores, pool.draw(scores), strict=True)
    return Side(tuple(Hand(character.pk, character.name, score, count) for character, score, count in draws))


def whole_squad(squad: Sequence[Character], *, allow_loners: bool) -> list[Character]:
    """Who "everybody" is. House rule: at social health 0 one acts alone, unless the GM allows otherwise."""
    return [character for character in squad if character.social_health or allow_loners] or list(squad)


@logged
def throw(
    move: Move,
    *,
    characteristic: str,
    difficulty: str = "",
    threshold: int | None = None,
    participants: Sequence[Character] = (),
    faces: Sequence[int] = (),
    description: str = "",
    allow_loners: bool = False,
    after: int | None = None,
) -> Entry:
    """No `participants` is the whole squad. `after` is the last action that the caller knew of."""
    squad = _squad_side(move, characteristic, participants, faces, allow_loners, after)
    mission = move.running_mission()
    if not squad.dice:
        raise ValidationError(_("Nobody would draw a die with that score.") if mission.pot else _("The Pot is empty."))
    if threshold is not None:
        difficulty = ""
    elif difficulty in Difficulty.values:
        threshold = mission.threshold(difficulty)
    else:
        raise ValidationError(_("Pick a difficulty, or type a threshold."))
    if not 0 <= threshold <= MAX_THRESHOLD:
        raise ValidationError(_("A threshold is a number from 0 to %s.") % MAX_THRESHOLD)
    roll = Roll(squad, threshold, move.campaign.house.ties_succeed, typed=bool(faces))
    return _open(move, roll, Action(characteristic=characteristic, difficulty=difficulty, description=description))


@logged
def throw_round(
    move: Move,
    *,
    characteristic: str,
    npc_characteristic: str,
    participants: Sequence[Character] = (),
    npcs: Sequence[Character] = (),
    faces: Sequence[int] = (),
    npc_faces: Sequence[int] = (),
    description: str = "",
    allow_loners: bool = False,
    after: int | None = None,
) -> Entry:
    encounter = move.running_encounter()
    squad = _squad_side(move, characteristic, participants, faces, allow_loners, after)
    standing = [move.fetch(npc) for npc in npcs] or list(
        map(move.watch, move.campaign.characters.filter(status=Status.ENGAGED))
    )
    if not standing:
        raise ValidationError(_("No NPC is left standing: end the combat."))
    against = _rolled(move, standing, Status.ENGAGED, npc_characteristic, encounter, npc_faces, _("NPCs"))
    roll = Roll(squad, against, move.campaign.house.ties_succeed, typed=bool(faces or npc_faces))
    action = Action(
        encounter=encounter,
        characteristic=characteristic,
        npc_characteristic=npc_characteristic,
        description=description,
        picked_participants=bool(participants),
        picked_npcs=bool(npcs),
        allow_loners=allow_loners,
    )
    return _open(move, roll, action)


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
    action, holder = _current(move, action, step), move.fetch(holder)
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
    action, mission = _current(move, action, step), move.running_mission()
    roll = action.roll
    success = roll.success if ruling is None else ruling
    if success is None:
        raise ValidationError(_("Neither side has a die: say who wins this round."))
    facts = _facts(move, action) | set_pool(move, mission, mission.pool.settle(roll.squad.faces))
    if roll.npcs:
        encounter = move.running_encounter()
        facts["npcs"] |= set_pool(move, encounter, encounter.pool.settle(roll.npcs.faces))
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
    action = _current(move, action, step)
    for token in action.spent:
        model, pk = token.split("-")
        found: Any = (Item if model == "item" else Character).objects.filter(pk=pk).first()
        if found and (holder := move.watch(found)).uses is not None and holder.uses_spent:
            holder.set_uses(holder.uses + 1)
    return _close(move, action, Action.Status.CANCELLED, Kind.CANCELLED, **_facts(move, action))


@logged
def fail_for_want_of_dice(move: Move) -> Entry:
    move.open_session()
    if move.running_mission().pot:
        raise Stale(_("The Pot is not empty."))
    return move.log(Kind.NO_DICE)


def _squad_side(
    move: Move,
    characteristic: str,
    participants: Sequence[Character],
    faces: Sequence[int],
    allow_loners: bool,
    after: int | None,
) -> Side:
    move.open_session()
    move.check_no_open_action()
    mission = move.running_mission()
    if after is not None and after != (mission.actions.values_list("pk", flat=True).last() or 0):
        raise Stale(_("Another roll was made meanwhile, so this one was not. Check, then roll again."))
    chosen = [move.fetch(character) for character in participants] or [
        move.watch(character)
        for character in whole_squad(
            list(move.campaign.characters.filter(status=Status.SQUAD)), allow_loners=allow_loners
        )
    ]
    if not chosen:
        raise ValidationError(_("Nobody in the squad can act."))
    if len(chosen) > 1 and not allow_loners and (loners := [one.name for one in chosen if not one.social_health]):
        raise ValidationError(
            _("%s has no social health left and acts alone, unless you allow otherwise (house rule).") % loners[0]
        )
    return _rolled(move, chosen, Status.SQUAD, characteristic, mission, faces, _("Squad"))


def _rolled(
    move: Move,
    characters: Sequence[Character],
    status: Status,
    characteristic: str,
    bowls: Bowls,
    typed: Sequence[int],
    label: str,
) -> Side:
    for character in characters:
        character.check_alive()
        if character.status != status:
            raise ValidationError(_("%s is not at the table.") % character.name)
        if characters.count(character) > 1:
            raise ValidationError(_("%s can take part only once.") % character.name)
    move.rely_on(thing(bowls, "pool"))
    side = draw(characters, characteristic, bowls.pool)
    try:
        return Side(side.hands, dice.throw(side.dice, move.dice, typed))
    except ValidationError as error:
        raise ValidationError(f"{label} — {error.messages[0]}") from error


def _open(move: Move, roll: Roll, action: Action) -> Entry:
    action.mission, action.step, action.roll = move.running_mission(), move.next_sequence, roll
    move.add(action)
    move.touch("table")
    return move.log(Kind.THROW, _participants(move, roll), action=action, secret=False, **_facts(move, action))


def _close(move: Move, action: Action, status: Action.Status, kind: Kind, **facts: Any) -> Entry:
    move.change(action, status=status, step=move.next_sequence)
    move.touch("table")
    return move.log(kind, _participants(move, action.roll), action=action, secret=False, **facts)


def _current(move: Move, action: Action, step: int | None) -> Action:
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


def _participants(move: Move, roll: Roll) -> list[Character]:
    hands = [*roll.squad.hands, *(roll.npcs.hands if roll.npcs else ())]
    return list(move.campaign.characters.filter(pk__in=[hand.character for hand in hands if hand.dice]))


def _side_facts(move: Move, characteristic: str, side: Side, thrown: Side) -> dict[str, Any]:
    return {
        "characteristic": characteristic,
        "characteristic_name": move.campaign.house.custom_name(characteristic),
        "participants": [{"name": hand.name, "score": hand.score, "dice": hand.dice} for hand in side.hands],
        "faces": list(side.faces),
        "faces_thrown": list(thrown.faces),
        "modifier": side.modifier,
        "total": side.total,
    }


def _facts(move: Move, action: Action) -> dict[str, Any]:
    roll, first = action.roll, action.first_roll
    squad_size = move.campaign.characters.filter(status=Status.SQUAD).count()
    facts = _side_facts(move, action.characteristic, roll.squad, first.squad) | {
        "description": action.description,
        "whole_squad": all(hand.dice for hand in roll.squad.hands) and len(roll.squad.hands) == squad_size,
        "difficulty": action.difficulty,
        "threshold": roll.threshold,
        "threshold_thrown": first.threshold,
        "ties_succeed": roll.ties_succeed,
        "typed": roll.typed,
    }
    if roll.npcs and first.npcs:
        encounter: Encounter = move.running_encounter()
        facts["npcs"] = _side_facts(move, action.npc_characteristic, roll.npcs, first.npcs)
        facts |= {"encounter": encounter.name, "round": encounter.rounds + 1}
    return facts
