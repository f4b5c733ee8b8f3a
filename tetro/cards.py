"""What a deck is made of. The rules name a card by its index in the deck."""

from dataclasses import dataclass
from enum import StrEnum

PLACE_COUNT, HUMAN_COUNT, BONUS_COUNT = 10, 12, 4
HOME = PLACE_COUNT - 1  # Home-Sweet-Home is last in the deck, and last on the path.
FACES = range(1, 7)


class Effect(StrEnum):
    """House rule: what a bonus can do."""

    MORE_FACES = "more_faces"
    ADD = "add"
    REROLL = "reroll"
    KEEP_DIE = "keep_die"
    FLATTEN = "flatten"
    WORDS = "words"


@dataclass(frozen=True)
class Place:
    name: str
    humans: int


@dataclass(frozen=True)
class Human:
    name: str
    faces: tuple[int, ...]


@dataclass(frozen=True)
class Bonus:
    name: str
    effect: Effect
    faces: tuple[int, ...] = ()
    amount: int = 0
    text: str = ""


@dataclass(frozen=True)
class Deck:
    name: str
    places: tuple[Place, ...]
    humans: tuple[Human, ...]
    bonuses: tuple[Bonus, ...]
