"""After the GM's call: players declare, the GM deals, and each hand is rolled in its own time."""

from collections.abc import Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from characters.models import Character, Status
from core.errors import Stale
from sessions.engine.declaration import declare, own_character
from sessions.engine.facts import Facts, Who, always
from sessions.engine.fields import RealDice
from sessions.engine.move import Move
from sessions.models import Action, Entry
from sessions.moves.draws import (
    NpcsRealDice,
    Thrown,
    all_who_may,
    at_the_table,
    check_dice,
    check_no_loner,
    everybody,
    hand_of,
    on_their_feet,
    roll_all,
)
from sessions.moves.open_action import attempt, current
from sessions.rules.action import Hand, Roll, Side
from sessions.rules.corrections import keeping


class Declared(Facts, kind="declared", public=always):
    is_step = True

    name: Who
    withdrawn: bool

    @property
    def sentence(self) -> str:
        return (_("%(name)s thinks better of it.") if self.withdrawn else _("%(name)s steps forward.")) % vars(self)


@declare("declare", players=own_character)
def step_forward(move: Move, *, action: Action, character: Character) -> Entry:
    """Takes the next place in the order. Whoever holds the campaign's lock first is first."""
    action, (character,) = _declaring(move, action), at_the_table(move, [character], Status.SQUAD)
    hands = action.roll.squad.hands
    if any(hand.character == character.pk for hand in hands):
        raise Stale(_("%s can take part only once.") % character.name)
    if not (move.viewer.is_gm or action.allow_loners):
        check_no_loner([character, *move.campaign.characters.filter(pk__in=[hand.character for hand in hands])])
    _redraw(move, action, [*hands, hand_of(character, action.characteristic)])
    return move.log(Declared(name=Who.of(character), withdrawn=False), action=action)


@declare("withdraw", players=own_character)
def withdraw(move: Move, *, action: Action, character: Character) -> Entry:
    action, character = _declaring(move, action), move.fetch(character)
    hands = [hand for hand in action.roll.squad.hands if hand.character != character.pk]
    if len(hands) == len(action.roll.squad.hands):
        raise Stale
    _redraw(move, action, hands)
    return move.log(Declared(name=Who.of(character), withdrawn=True), action=action)


class Passed(Facts, kind="passed", public=always):
    is_step = True

    name: Who

    @property
    def sentence(self) -> str:
        return _("%(name)s passes.") % vars(self)


@declare("pass", players=own_character)
def sit_out(move: Move, *, action: Action, character: Character) -> Entry:
    """Tells the GM not to wait. One may still step forward afterwards."""
    action, (character,) = _declaring(move, action), at_the_table(move, [character], Status.SQUAD)
    if character.pk in who_passed(action.pk) or any(hand.character == character.pk for hand in action.roll.squad.hands):
        raise Stale
    move.change(action, step=move.next_sequence)
    return move.log(Passed(name=Who.of(character)), action=action)


def who_passed(action: int) -> set[int]:
    """Those whose last word in this call was to pass."""
    said = Entry.objects.filter(action=action, kind__in=[Passed.kind, Declared.kind]).in_force()
    last_words = dict(said.values_list("characters", "kind"))
    return {pk for pk, kind in last_words.items() if kind == Passed.kind}


class Dealt(Facts, kind="dealt", public=always):
    is_step = True

    @property
    def sentence(self) -> str:
        return _("The dice are dealt: each rolls their own.")


@declare("deal")
def deal(move: Move, *, action: Action) -> Entry:
    """Closes the declarations, so that each can roll their own dice."""
    action = _declaring(move, action)
    return _advance(move, action, _close_declarations(move, action), Dealt())


class HandRolled(Facts, kind="hand_rolled", public=always):
    is_step = True

    name: Who

    @property
    def sentence(self) -> str:
        return _("%(name)s has rolled.") % vars(self)


@declare("roll-hand", players=own_character)
def roll_hand(move: Move, *, action: Action, character: Character, faces: RealDice = ()) -> Entry:
    action, character = current(move, action), move.fetch(character)
    if action.is_declaring:
        raise Stale(_("The GM has not dealt the dice yet."))
    roll = action.roll
    positions = [at for at in roll.squad.positions_of(character.pk) if at in roll.squad.unrolled]
    if not positions:
        raise Stale(_("%s has no dice left to roll.") % character.name)
    roll = replace(roll, squad=roll.squad.rolled(move.dice, faces, positions), typed=roll.typed or bool(faces))
    return _advance(move, action, roll, HandRolled(name=Who.of(character)))


@declare("roll-rest")
def roll_rest(move: Move, *, action: Action, faces: RealDice = (), npc_faces: NpcsRealDice = ()) -> Entry:
    """The GM rolls whatever is still to be rolled, and so never waits for a phone."""
    action = current(move, action)
    if action.is_rolled:
        raise Stale(_("All the dice are already rolled."))
    roll = _close_declarations(move, action) if action.is_declaring else action.roll
    return _advance(move, action, roll_all(move, roll, faces, npc_faces))


def _declaring(move: Move, action: Action) -> Action:
    action = current(move, action)
    if not action.is_declaring:
        raise Stale(_("Too late: the dice are dealt."))
    return action


def _redraw(move: Move, action: Action, hands: Sequence[Hand]) -> None:
    roll = replace(action.roll, squad=Side.drawn(hands, move.running_mission().pool))
    move.change(action, roll=roll, step=move.next_sequence)


def _still_there(move: Move, side: Side, status: Status) -> list[Hand]:
    able = {character.pk for character in on_their_feet(everybody(move, status))}
    return [hand for hand in side.hands if hand.character in able]


def _close_declarations(move: Move, action: Action) -> Roll:
    """Whoever has fallen or left drops out, on either side. If nobody declared, all go but those who passed."""
    roll = action.roll
    if roll.npcs and (left := _still_there(move, roll.npcs, Status.ENGAGED)) != list(roll.npcs.hands):
        roll = replace(roll, against=keeping(Side.drawn(left, move.running_encounter().pool), roll.npcs))
    hands = _still_there(move, roll.squad, Status.SQUAD)
    if not hands:
        chosen, passed = all_who_may(move, action), who_passed(action.pk)
        chosen = [character for character in chosen if character.pk not in passed] or chosen
        check_no_loner([] if action.allow_loners else chosen)
        hands = [hand_of(character, action.characteristic) for character in chosen]
    roll = replace(roll, squad=Side.drawn(hands, move.running_mission().pool))
    check_dice(move, roll)
    action.is_declaring = False
    return roll


def _advance(move: Move, action: Action, roll: Roll, step: Facts | None = None) -> Entry:
    """Logs the `step`, or the whole throw if that was its last die."""
    move.change(action, roll=roll, step=move.next_sequence)
    return move.log(step if step and not action.is_rolled else Thrown(**attempt(move, action)), action=action)
