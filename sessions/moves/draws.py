"""Opening an action: who draws which dice from the Pot. Unless it is a call to the phones, they are rolled at once."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Protocol, TypeVar

from django.core.exceptions import ValidationError
from django.forms import ChoiceField, IntegerField
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.house import MAX_THRESHOLD
from campaigns.words import CHARACTERISTICS, Difficulty
from characters.models import Character, Status
from characters.rules import Build
from core.errors import Stale
from core.forms import Line
from core.prepared import prepared
from sessions.engine.declaration import declare
from sessions.engine.facts import always
from sessions.engine.fields import FacesField, RealDice
from sessions.engine.move import Move, aspect
from sessions.engine.phrases import joined
from sessions.models import Action, Entry
from sessions.models.action import DESCRIPTION_LENGTH
from sessions.moves.open_action import Attempt, attempt
from sessions.rules.action import Hand, Roll, Side
from sessions.rules.corrections import keeping
from sessions.rules.pool import Pool

Rolled = Annotated[
    str,
    ChoiceField(
        choices=list(CHARACTERISTICS.items()), error_messages={"required": gettext_lazy("Pick a characteristic.")}
    ),
]
Description = Annotated[str, Line(label=gettext_lazy("What is attempted"), max_length=DESCRIPTION_LENGTH)]
NpcsRealDice = Annotated[Sequence[int], FacesField(label=gettext_lazy("The NPCs' real dice"))]


class Called(Attempt, kind="call", public=always):
    is_step = True

    @property
    def sentence(self) -> str:
        return _("The GM calls for volunteers: %s.") % self.challenge


class Thrown(Attempt, kind="throw", public=always):
    is_step = True

    @property
    def sentence(self) -> str:
        return joined(_("Dice on the table."), self.totals)


@declare("throw")
def throw(
    move: Move,
    *,
    characteristic: Rolled,
    difficulty: Annotated[str, ChoiceField(choices=Difficulty.choices)] = "",
    threshold: Annotated[
        int | None, IntegerField(label=gettext_lazy("Threshold"), min_value=0, max_value=MAX_THRESHOLD)
    ] = None,
    participants: Sequence[Character] = (),
    order: str = "",
    faces: RealDice = (),
    description: Description = "",
    allow_loners: bool = False,
    call: bool = False,
    after: int | None = None,
    corrects: int | None = None,
) -> Entry:
    """No `participants` is the whole squad, unless this is a call. `after` is the last action the caller knew of.

    `corrects` is an action that was taken back. The dice that the app rolled for it are kept.
    """
    mission = move.running_mission()
    action = Action(
        characteristic=characteristic, description=description, allow_loners=allow_loners, is_declaring=call
    )
    squad = _squad_side(move, action, in_order(participants, order), after)
    if threshold is None:
        if difficulty not in Difficulty.values:
            raise ValidationError(_("Pick a difficulty, or type a threshold."))
        action.difficulty, threshold = difficulty, mission.threshold(difficulty)
    if not 0 <= threshold <= MAX_THRESHOLD:
        raise ValidationError(_("A threshold is a number from 0 to %s.") % MAX_THRESHOLD)
    return _open(move, action, Roll(squad, threshold, move.campaign.house.ties_succeed), faces, (), corrects)


@declare("throw-round")
def throw_round(
    move: Move,
    *,
    characteristic: Rolled,
    npc_characteristic: Rolled,
    participants: Sequence[Character] = (),
    npcs: Sequence[Character] = (),
    order: str = "",
    faces: RealDice = (),
    npc_faces: NpcsRealDice = (),
    description: Description = "",
    allow_loners: bool = False,
    call: bool = False,
    after: int | None = None,
    corrects: int | None = None,
) -> Entry:
    encounter = move.running_encounter()
    action = Action(
        characteristic=characteristic, description=description, allow_loners=allow_loners, is_declaring=call
    )
    action.encounter, action.npc_characteristic, action.picked_npcs = encounter, npc_characteristic, bool(npcs)
    squad = _squad_side(move, action, in_order(participants, order), after)
    picked = at_the_table(move, in_order(npcs, order), Status.ENGAGED)
    standing = picked or on_their_feet(everybody(move, Status.ENGAGED))
    if not standing:
        raise ValidationError(_("No NPC is left standing: end the combat."))
    move.rely_on(aspect(encounter, "pool"))
    roll = Roll(squad, draw(standing, npc_characteristic, encounter.pool), move.campaign.house.ties_succeed)
    return _open(move, action, roll, faces, npc_faces, corrects)


class Roller(Protocol):
    """What a draw needs to know of a character. The odds are worked out from the table's values, which have it too."""

    @property
    def pk(self) -> int: ...
    @property
    def name(self) -> str: ...
    @property
    def build(self) -> Build: ...
    @property
    def physical_health(self) -> int: ...
    @property
    def social_health(self) -> int: ...


R = TypeVar("R", bound=Roller)


def in_order(ticked: Sequence[Character], order: str) -> list[Character]:
    """Browsers send ticked boxes in the page's order. The script adds their ids in the order of the ticks."""
    ranks = {pk: rank for rank, pk in enumerate(order.split())}
    return sorted(ticked, key=lambda character: ranks.get(str(character.pk), len(ranks)))


def hand_of(character: Roller, characteristic: str) -> Hand:
    if characteristic not in CHARACTERISTICS:
        raise ValidationError(_("Pick a characteristic."))
    return Hand(character.pk, character.name, character.build.score(characteristic))


def draw(characters: Sequence[Roller], characteristic: str, pool: Pool) -> Side:
    return Side.drawn([hand_of(character, characteristic) for character in characters], pool)


def on_their_feet(characters: Sequence[R]) -> list[R]:
    """House rule: whoever is at 0 physical health draws no die."""
    return [character for character in characters if character.physical_health]


def check_on_their_feet(character: Character) -> None:
    if not character.physical_health:
        wording = _("%(name)s has no physical health left, and draws no die (house rule).")
        raise ValidationError(wording % {"name": character.name})


def whole_squad(squad: Sequence[R], *, allow_loners: bool) -> list[R]:
    """Who "everybody" is. House rule: at social health 0 one acts alone, unless the GM allows otherwise."""
    able = on_their_feet(squad)
    return [character for character in able if character.social_health or allow_loners] or able


def _squad_side(move: Move, action: Action, participants: Sequence[Character], after: int | None) -> Side:
    move.open_session()
    move.check_no_open_action()
    mission = move.running_mission()
    if after is not None and after != (mission.actions.values_list("pk", flat=True).last() or 0):
        raise Stale(_("Another roll was made meanwhile, so this one was not. Check, then roll again."))
    action.picked_participants = bool(participants)
    chosen = at_the_table(move, participants, Status.SQUAD)
    if not chosen and not action.is_declaring:
        chosen = all_who_may(move, action)
    if not action.allow_loners:
        check_no_loner(chosen)
    move.rely_on(aspect(mission, "pool"))
    return draw(chosen, action.characteristic, mission.pool)


def all_who_may(move: Move, action: Action) -> list[Character]:
    if chosen := whole_squad(everybody(move, Status.SQUAD), allow_loners=action.allow_loners):
        return chosen
    raise ValidationError(_("Nobody in the squad can act."))


def everybody(move: Move, status: Status) -> list[Character]:
    found = prepared(lambda of, status: of.characters.filter(status=status), move.campaign, status)
    return [move.watch(character) for character in found]


def at_the_table(move: Move, picked: Sequence[Character], status: Status) -> list[Character]:
    characters = [move.fetch(character) for character in picked]
    for character in characters:
        character.check_alive()
        if character.status != status:
            raise ValidationError(_("%s is not at the table.") % character.name)
        check_on_their_feet(character)
        if characters.count(character) > 1:
            raise ValidationError(_("%s can take part only once.") % character.name)
    return characters


def check_no_loner(characters: Sequence[Character]) -> None:
    loners = [character.name for character in characters if not character.social_health]
    if loners and len(characters) > 1:
        raise ValidationError(
            _("%s has no social health left and acts alone, unless the GM allows otherwise (house rule).") % loners[0]
        )


def check_dice(move: Move, roll: Roll) -> None:
    if not roll.npcs and not roll.squad.dice:
        raise ValidationError(
            _("Nobody would draw a die with that score.") if move.running_mission().pot else _("The Pot is empty.")
        )


def roll_all(move: Move, roll: Roll, faces: Sequence[int], npc_faces: Sequence[int]) -> Roll:
    def rolled(side: Side, typed: Sequence[int], label: str) -> Side:
        try:
            return side.rolled(move.dice, typed, side.unrolled)
        except ValidationError as error:
            raise ValidationError(f"{label} — {error.messages[0]}" if roll.npcs else error.messages) from error

    squad = rolled(roll.squad, faces, _("Squad"))
    against = rolled(roll.npcs, npc_faces, _("NPCs")) if roll.npcs else roll.against
    return replace(roll, squad=squad, against=against, typed=roll.typed or bool(faces or npc_faces))


def _taken_back(move: Move, pk: int, encounter_id: int | None) -> Roll:
    # The base manager, since an action that was undone is void.
    found = Action._base_manager.filter(pk=pk, mission=move.running_mission(), encounter=encounter_id).first()
    if found is None or not (found.void or found.status == Action.Status.CANCELLED):
        raise Stale
    return found.first_roll


def _open(
    move: Move, action: Action, roll: Roll, faces: Sequence[int], npc_faces: Sequence[int], corrects: int | None
) -> Entry:
    if corrects is not None:
        earlier = _taken_back(move, corrects, action.encounter_id)
        if not action.is_declaring:
            roll = replace(roll, squad=keeping(roll.squad, earlier.squad, len(faces)))
        if roll.npcs and earlier.npcs:
            roll = replace(roll, against=keeping(roll.npcs, earlier.npcs, len(npc_faces)))
    if not action.is_declaring or not move.running_mission().pot:
        check_dice(move, roll)
    if not action.is_declaring:
        roll = roll_all(move, roll, faces, npc_faces)
    action.mission, action.step, action.roll = move.running_mission(), move.next_sequence, roll
    move.add(action)
    move.touch("table")
    return move.log((Called if action.is_declaring else Thrown)(**attempt(move, action)), action=action)
