"""What the form for the next roll starts from."""

from typing import Any

from campaigns.words import Difficulty, Primary
from characters.models import Character
from sessions.models import Action
from sessions.rules.action import Side
from table.state import Table

Choices = dict[str, Any]


def next_action(table: Table) -> Choices:
    """The last characteristic and difficulty. All of an action that was taken back."""
    if (last := table.taken_back) and not last.encounter_id:
        return (
            _repeated(table, last)
            | _typed(last)
            | {"threshold": None if last.difficulty else last.first_roll.threshold}
        )
    last = table.last_action
    if last and last.encounter_id:
        last = last.mission.actions.filter(encounter=None).last()
    return {
        "characteristic": last.characteristic if last else Primary.PHYSIQUE.value,
        "difficulty": (last and last.difficulty) or Difficulty.MEDIUM.value,
    }


def next_round(table: Table) -> Choices:
    """A round repeats the last one's choices, less those who have fallen since."""
    assert table.encounter
    if (last := table.taken_back) and last.encounter_id == table.encounter.pk:
        return _repeated(table, last) | _typed(last)
    if last := table.encounter.actions.last():
        return _repeated(table, last)
    return dict.fromkeys(["characteristic", "npc_characteristic"], Primary.PHYSIQUE.value) | {"npcs": []}


def _repeated(table: Table, action: Action) -> Choices:
    roll = action.roll
    choices = {
        "characteristic": action.characteristic,
        "participants": _again(roll.squad, table.squad) if action.picked_participants else [],
        "allow_loners": action.allow_loners,
    }
    if roll.npcs is None:
        return choices | {"difficulty": action.difficulty or Difficulty.MEDIUM.value}
    npcs = _again(roll.npcs, table.npcs) if action.picked_npcs else []
    return choices | {"npc_characteristic": action.npc_characteristic, "npcs": npcs}


def _again(side: Side, standing: list[Character]) -> list[Character]:
    by_pk = {character.pk: character for character in standing}
    return [by_pk[hand.character] for hand in side.hands if hand.character in by_pk]


def _typed(action: Action) -> Choices:
    """The app's own dice are never offered again: they would come back as real ones."""
    roll = action.first_roll
    sides = {"faces": roll.squad, "npc_faces": roll.npcs}
    typed = {name: side.faces for name, side in sides.items() if side and len(side.typed_positions) == side.dice}
    return {"description": action.description, **typed}
