"""NPCs on paper, six to a page. What a card has no room for is printed whole after the cards."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from characters import names
from characters.models import Character, Item

# What a card holds under its scores, and a cautious count of the letters and the boxes in one of those lines.
LINES = 11
LETTERS_A_LINE = 56
BOXES_A_LINE = 16


@dataclass(frozen=True)
class Card:
    npc: Character
    # Of "gear", "notes" and "description": those that are on the card, and those that come after the cards.
    here: list[str]
    further: list[str]


def cards(npcs: Iterable[Character]) -> list[Card]:
    return [_card(npc) for npc in npcs]


def without_copies(npcs: Iterable[Character]) -> list[Character]:
    """Guards 1 to 6 need one card, unless one of them has notes of its own."""
    kinds: dict[object, list[Character]] = {}
    for npc in npcs:
        kind = (names.without_number(npc.name), *npc.secondaries.values(), *(item.name for item in npc.items.all()))
        kinds.setdefault(kind, []).append(npc)
    return [one for first, *copies in kinds.values() for one in (first, *(copy for copy in copies if copy.gm_notes))]


def _card(npc: Character) -> Card:
    parts = {
        "gear": [_words(item) for item in npc.items.all()],
        "notes": npc.gm_notes.splitlines(),
        "description": npc.description.splitlines(),
    }
    more_boxes = (npc.max_physical_health - 1) // BOXES_A_LINE + npc.max_social_health // BOXES_A_LINE
    room = LINES - more_boxes - _lines([_words(npc)] if npc.power else [])
    card = Card(npc, [], [])
    for part, texts in parts.items():
        if needed := _lines(texts):
            is_here = needed <= room
            (card.here if is_here else card.further).append(part)
            room -= needed if is_here else 1
    return card


def _words(holder: Character | Item) -> str:
    if power := holder.power:
        return f"{power.name} {power.summary} {power.text} {'[ ]' * (power.uses or 0)}"
    return holder.name


def _lines(texts: Sequence[str]) -> int:
    return sum(math.ceil(len(text) / LETTERS_A_LINE) or 1 for text in texts)
