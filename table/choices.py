"""What the form for the next roll starts from."""

from dataclasses import dataclass, replace

from campaigns.words import Difficulty, Primary
from sessions.moves.draws import on_their_feet, whole_squad
from sessions.rules.action import Side
from sessions.rules.corrections import rolled_by_the_app
from table.state import Table
from table.values import ActionValue, Sheet


@dataclass(frozen=True)
class Choices:
    in_combat: bool = False
    characteristic: str = Primary.PHYSIQUE.value
    npc_characteristic: str = Primary.PHYSIQUE.value
    difficulty: str = Difficulty.MEDIUM.value
    threshold: int | None = None
    # Ids, in order. None picked is everybody.
    participants: tuple[int, ...] = ()
    npcs: tuple[int, ...] = ()
    allow_loners: bool = False
    description: str = ""
    faces: tuple[int, ...] = ()
    npc_faces: tuple[int, ...] = ()
    # The action being put right, and the dice that the app had rolled for it, by name.
    corrects: int | None = None
    kept: tuple[tuple[str, tuple[int, ...]], ...] = ()


def next_action(table: Table) -> Choices:
    """The last characteristic and difficulty. All of an action that was taken back."""
    if (last := table.taken_back) and not last.encounter_id:
        return replace(_retyped(table, last), threshold=None if last.difficulty else last.first_roll.threshold)
    if last := table.last_plain_action:
        return Choices(characteristic=last.characteristic, difficulty=last.difficulty or Choices.difficulty)
    return Choices()


def next_round(table: Table) -> Choices:
    """A round repeats the last one's choices, less those who have fallen since."""
    assert table.encounter
    if (last := table.taken_back) and last.encounter_id == table.encounter.pk:
        return _retyped(table, last)
    if (last := table.last_round) and last.encounter_id == table.encounter.pk:
        return _repeated(table, last)
    return Choices(in_combat=True)


def _repeated(table: Table, action: ActionValue) -> Choices:
    roll = action.roll
    return Choices(
        in_combat=bool(roll.npcs),
        characteristic=action.characteristic,
        npc_characteristic=action.npc_characteristic,
        difficulty=action.difficulty or Choices.difficulty,
        participants=_again(roll.squad, table.squad) if action.picked_participants else (),
        npcs=_again(roll.npcs, table.npcs) if roll.npcs and action.picked_npcs else (),
        allow_loners=action.allow_loners,
    )


def _again(side: Side, present: tuple[Sheet, ...]) -> tuple[int, ...]:
    able = {one.pk for one in on_their_feet(present)}
    return tuple(hand.character for hand in side.hands if hand.character in able)


def _retyped(table: Table, action: ActionValue) -> Choices:
    """Typed faces go back in their fields. The app's own are kept apart, or they would come back as real ones."""
    roll = action.first_roll
    choices = replace(_repeated(table, action), description=action.description)
    if (order := _again(roll.squad, table.squad)) != _everybody(table, action):  # Volunteers, in their own order.
        choices = replace(choices, participants=order)
    sides = [roll.squad, roll.npcs] if roll.npcs else [roll.squad]
    if not any(side.typed_positions for side in sides):
        return choices
    kept = tuple(
        (hand.name, faces)
        for side in sides
        for hand in side.hands
        if (faces := rolled_by_the_app(side).get(hand.character))
    )
    npc_faces = _typed(roll.npcs) if roll.npcs else ()
    return replace(choices, faces=_typed(roll.squad), npc_faces=npc_faces, corrects=action.pk, kept=kept)


def _everybody(table: Table, action: ActionValue) -> tuple[int, ...]:
    return tuple(one.pk for one in whole_squad(table.squad, allow_loners=action.allow_loners))


def _typed(side: Side) -> tuple[int, ...]:
    return tuple(side.faces[position] for position in sorted(side.typed_positions))
