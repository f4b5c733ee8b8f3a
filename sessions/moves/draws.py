"""From the GM's call to dice on the table.

`throw` does it all at once. With `call`, players declare, the GM deals, and each hand is rolled in its own time.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from campaigns.house import MAX_THRESHOLD
from campaigns.words import CHARACTERISTICS, Difficulty
from characters.models import Character, Status
from core.errors import Stale
from sessions.engine.move import Move, logged, thing
from sessions.models import Action, Entry, Kind
from sessions.moves.open_action import current, log_action
from sessions.rules.action import Hand, Roll, Side
from sessions.rules.pool import Pool


def hand_of(character: Character, characteristic: str) -> Hand:
    if characteristic not in CHARACTERISTICS:
        raise ValidationError(_("Pick a characteristic."))
    return Hand(character.pk, character.name, character.build.score(characteristic))


def draw(characters: Sequence[Character], characteristic: str, pool: Pool) -> Side:
    return Side.drawn([hand_of(character, characteristic) for character in characters], pool)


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
    call: bool = False,
    after: int | None = None,
) -> Entry:
    """No `participants` is the whole squad, unless this is a call. `after` is the last action the caller knew of."""
    mission = move.running_mission()
    action = Action(
        characteristic=characteristic, description=description, allow_loners=allow_loners, is_declaring=call
    )
    squad = _squad_side(move, action, participants, after)
    if threshold is None:
        if difficulty not in Difficulty.values:
            raise ValidationError(_("Pick a difficulty, or type a threshold."))
        action.difficulty, threshold = difficulty, mission.threshold(difficulty)
    if not 0 <= threshold <= MAX_THRESHOLD:
        raise ValidationError(_("A threshold is a number from 0 to %s.") % MAX_THRESHOLD)
    return _open(move, action, Roll(squad, threshold, move.campaign.house.ties_succeed), faces, ())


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
    call: bool = False,
    after: int | None = None,
) -> Entry:
    encounter = move.running_encounter()
    action = Action(
        characteristic=characteristic, description=description, allow_loners=allow_loners, is_declaring=call
    )
    action.encounter, action.npc_characteristic, action.picked_npcs = encounter, npc_characteristic, bool(npcs)
    squad = _squad_side(move, action, participants, after)
    standing = _present(move, npcs, Status.ENGAGED) or _everybody(move, Status.ENGAGED)
    if not standing:
        raise ValidationError(_("No NPC is left standing: end the combat."))
    move.rely_on(thing(encounter, "pool"))
    roll = Roll(squad, draw(standing, npc_characteristic, encounter.pool), move.campaign.house.ties_succeed)
    return _open(move, action, roll, faces, npc_faces)


@logged
def declare(move: Move, *, action: Action, character: Character, by_gm: bool = False) -> Entry:
    """Takes the next place in the order. Whoever holds the campaign's lock first is first."""
    action, (character,) = _declaring(move, action), _present(move, [character], Status.SQUAD)
    hands = action.roll.squad.hands
    if any(hand.character == character.pk for hand in hands):
        raise Stale(_("%s can take part only once.") % character.name)
    if not (by_gm or action.allow_loners):
        _check_no_loner([character, *move.campaign.characters.filter(pk__in=[hand.character for hand in hands])])
    _redraw(move, action, [*hands, hand_of(character, action.characteristic)])
    return move.log(Kind.DECLARED, [character], action=action, name=character.name, withdrawn=False)


@logged
def withdraw(move: Move, *, action: Action, character: Character) -> Entry:
    action, character = _declaring(move, action), move.fetch(character)
    hands = [hand for hand in action.roll.squad.hands if hand.character != character.pk]
    if len(hands) == len(action.roll.squad.hands):
        raise Stale
    _redraw(move, action, hands)
    return move.log(Kind.DECLARED, [character], action=action, secret=False, name=character.name, withdrawn=True)


@logged
def deal(move: Move, *, action: Action) -> Entry:
    """Closes the declarations, so that each can roll their own dice."""
    action = _declaring(move, action)
    return _advance(move, action, _close_declarations(move, action), Kind.DEALT)


@logged
def roll_hand(move: Move, *, action: Action, character: Character, faces: Sequence[int] = ()) -> Entry:
    action, character = current(move, action), move.fetch(character)
    if action.is_declaring:
        raise Stale(_("The GM has not dealt the dice yet."))
    roll = action.roll
    positions = [at for at in roll.squad.positions_of(character.pk) if at in roll.squad.unrolled]
    if not positions:
        raise Stale(_("%s has no dice left to roll.") % character.name)
    roll = replace(roll, squad=roll.squad.rolled(move.dice, faces, positions), typed=roll.typed or bool(faces))
    return _advance(move, action, roll, Kind.HAND_ROLLED, name=character.name)


@logged
def roll_rest(move: Move, *, action: Action, faces: Sequence[int] = (), npc_faces: Sequence[int] = ()) -> Entry:
    """The GM rolls whatever is still to be rolled, and so never waits for a phone."""
    action = current(move, action)
    if action.is_rolled:
        raise Stale(_("All the dice are already rolled."))
    roll = _close_declarations(move, action) if action.is_declaring else action.roll
    return _advance(move, action, _roll_all(move, roll, faces, npc_faces), Kind.THROW)


def _squad_side(move: Move, action: Action, participants: Sequence[Character], after: int | None) -> Side:
    move.open_session()
    move.check_no_open_action()
    mission = move.running_mission()
    if after is not None and after != (mission.actions.values_list("pk", flat=True).last() or 0):
        raise Stale(_("Another roll was made meanwhile, so this one was not. Check, then roll again."))
    action.picked_participants = bool(participants)
    chosen = _present(move, participants, Status.SQUAD)
    if not chosen and not action.is_declaring:
        chosen = _all_who_may(move, action)
    if not action.allow_loners:
        _check_no_loner(chosen)
    move.rely_on(thing(mission, "pool"))
    return draw(chosen, action.characteristic, mission.pool)


def _all_who_may(move: Move, action: Action) -> list[Character]:
    if chosen := whole_squad(_everybody(move, Status.SQUAD), allow_loners=action.allow_loners):
        return chosen
    raise ValidationError(_("Nobody in the squad can act."))


def _everybody(move: Move, status: Status) -> list[Character]:
    return [move.watch(character) for character in move.campaign.characters.filter(status=status)]


def _present(move: Move, picked: Sequence[Character], status: Status) -> list[Character]:
    characters = [move.fetch(character) for character in picked]
    for character in characters:
        character.check_alive()
        if character.status != status:
            raise ValidationError(_("%s is not at the table.") % character.name)
        if characters.count(character) > 1:
            raise ValidationError(_("%s can take part only once.") % character.name)
    return characters


def _check_no_loner(characters: Sequence[Character]) -> None:
    loners = [character.name for character in characters if not character.social_health]
    if loners and len(characters) > 1:
        raise ValidationError(
            _("%s has no social health left and acts alone, unless the GM allows otherwise (house rule).") % loners[0]
        )


def _check_dice(move: Move, roll: Roll) -> None:
    if not roll.npcs and not roll.squad.dice:
        raise ValidationError(
            _("Nobody would draw a die with that score.") if move.running_mission().pot else _("The Pot is empty.")
        )


def _declaring(move: Move, action: Action) -> Action:
    action = current(move, action)
    if not action.is_declaring:
        raise Stale(_("Too late: the dice are dealt."))
    return action


def _redraw(move: Move, action: Action, hands: Sequence[Hand]) -> None:
    roll = replace(action.roll, squad=Side.drawn(hands, move.running_mission().pool))
    move.change(action, roll=roll, step=move.next_sequence)


def _close_declarations(move: Move, action: Action) -> Roll:
    """Whoever has died or left since declaring drops out. If nobody declared, everybody goes."""
    roll, present = action.roll, {character.pk for character in _everybody(move, Status.SQUAD)}
    hands = [hand for hand in roll.squad.hands if hand.character in present]
    if not hands:
        chosen = _all_who_may(move, action)
        _check_no_loner([] if action.allow_loners else chosen)
        hands = [hand_of(character, action.characteristic) for character in chosen]
    roll = replace(roll, squad=Side.drawn(hands, move.running_mission().pool))
    _check_dice(move, roll)
    action.is_declaring = False
    return roll


def _roll_all(move: Move, roll: Roll, faces: Sequence[int], npc_faces: Sequence[int]) -> Roll:
    def rolled(side: Side, typed: Sequence[int], label: str) -> Side:
        try:
            return side.rolled(move.dice, typed, side.unrolled)
        except ValidationError as error:
            raise ValidationError(f"{label} — {error.messages[0]}" if roll.npcs else error.messages) from error

    squad = rolled(roll.squad, faces, _("Squad"))
    against = rolled(roll.npcs, npc_faces, _("NPCs")) if roll.npcs else roll.against
    return replace(roll, squad=squad, against=against, typed=roll.typed or bool(faces or npc_faces))


def _open(move: Move, action: Action, roll: Roll, faces: Sequence[int], npc_faces: Sequence[int]) -> Entry:
    if not action.is_declaring or not move.running_mission().pot:
        _check_dice(move, roll)
    if not action.is_declaring:
        roll = _roll_all(move, roll, faces, npc_faces)
    action.mission, action.step, action.roll = move.running_mission(), move.next_sequence, roll
    move.add(action)
    move.touch("table")
    return log_action(move, Kind.CALL if action.is_declaring else Kind.THROW, action)


def _advance(move: Move, action: Action, roll: Roll, kind: Kind, **facts: Any) -> Entry:
    move.change(action, roll=roll, step=move.next_sequence)
    return log_action(move, Kind.THROW, action) if action.is_rolled else move.log(kind, action=action, **facts)
