"""What a mission has besides its scenes: encounters, clocks and the hidden loot that it names, with their forms."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from characters.forms import TypedGearForm
from characters.models import Character, Item, Status
from sessions.models import Plan
from story.links import Links
from story.models import Clock, Scene

_ITEM_COLUMNS = ("name", "weight", "price", "effect", "amount", "reach", "max_uses", "power_text")


@dataclass(frozen=True)
class Encounter:
    plan: Plan
    # An NPC is None if an older version let it be deleted.
    cast: list[tuple[Character | None, int]]
    choices: list[tuple[Character, int]]


@dataclass(frozen=True)
class Loot:
    item: Item
    form: TypedGearForm
    shown: dict[str, Any]


@dataclass(frozen=True)
class Props:
    encounters: list[Encounter]
    # For a new encounter.
    choices: list[tuple[Character, int]]
    has_bestiary: bool
    clocks: list[Clock]
    loot: list[Loot]


def read(scenes: Iterable[Scene], links: Links) -> Props:
    things = links.things.values()
    npcs = {one.pk: one for one in things if isinstance(one, Character)}

    def choices(cast: dict[int, int]) -> list[tuple[Character, int]]:
        """Those on file and those already in the plan, each with how many of it the plan has."""
        return [(npc, cast.get(pk, 0)) for pk, npc in npcs.items() if npc.status == Status.RESERVE or pk in cast]

    def loot(item: Item) -> Loot:
        shown = {column: getattr(item, column) for column in _ITEM_COLUMNS}
        return Loot(item, TypedGearForm(links.house, initial=shown, auto_id=f"item{item.pk}-%s"), shown)

    return Props(
        encounters=[
            Encounter(plan, [(npcs.get(pk), number) for pk, number in plan.cast], choices(dict(plan.cast)))
            for plan in things
            if isinstance(plan, Plan)
        ],
        choices=choices({}),
        has_bestiary=any(npc.in_bestiary for npc in npcs.values()),
        clocks=[one for one in things if isinstance(one, Clock)],
        loot=[loot(one) for one in links.things_in(*scenes) if isinstance(one, Item) and one.is_hidden],
    )
