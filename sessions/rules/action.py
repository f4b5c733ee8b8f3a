"""An action between the draw and the settling: who holds which dice, and who wins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from sessions.rules.dice import Faces, throw
from sessions.rules.pool import Pool

UNROLLED = 0


@dataclass(frozen=True)
class Hand:
    """One who declared. With no dice, they take no part."""

    character: int
    name: str
    score: int
    dice: int = 0


@dataclass(frozen=True)
class Side:
    hands: tuple[Hand, ...]
    faces: Faces = ()
    modifier: int = 0
    # Which faces were first read off real dice.
    typed_positions: tuple[int, ...] = ()

    @classmethod
    def drawn(cls, hands: Sequence[Hand], pool: Pool) -> "Side":
        """The hands with their dice out of the Pot, in order, and none rolled yet."""
        counts = pool.draw(hand.score for hand in hands)
        return cls(
            tuple(replace(hand, dice=count) for hand, count in zip(hands, counts, strict=True)),
            (UNROLLED,) * sum(counts),
        )

    @property
    def unrolled(self) -> list[int]:
        return [position for position, face in enumerate(self.faces) if face == UNROLLED]

    def rolled(self, source: Random, typed: Sequence[int], positions: Sequence[int]) -> "Side":
        side = self.with_faces(positions, throw(len(positions), source, typed))
        return replace(side, typed_positions=(*self.typed_positions, *positions)) if typed else side

    @property
    def dice(self) -> int:
        return sum(hand.dice for hand in self.hands)

    @property
    def total(self) -> int:
        return sum(self.faces) + self.modifier

    @property
    def dealt(self) -> list[tuple[Hand, list[tuple[int, int]]]]:
        """Each hand with its dice, as (position in `faces`, face)."""
        dice = enumerate(self.faces)
        return [(hand, list(islice(dice, hand.dice))) for hand in self.hands]

    def positions_of(self, character: int) -> list[int]:
        return [position for hand, dice in self.dealt if hand.character == character for position, _face in dice]

    def with_faces(self, positions: Sequence[int], faces: Sequence[int]) -> "Side":
        changed = dict(zip(positions, faces, strict=True))
        return replace(self, faces=tuple(changed.get(position, face) for position, face in enumerate(self.faces)))


@dataclass(frozen=True)
class Roll:
    squad: Side
    # What the squad must beat: a threshold, or in combat the NPCs.
    against: Side | int
    ties_succeed: bool = False
    typed: bool = False

    @property
    def npcs(self) -> Side | None:
        return self.against if isinstance(self.against, Side) else None

    @property
    def is_complete(self) -> bool:
        return not self.squad.unrolled and not (self.npcs and self.npcs.unrolled)

    @property
    def threshold(self) -> int:
        return self.against.total if isinstance(self.against, Side) else self.against

    @property
    def margin(self) -> int:
        return self.squad.total - self.threshold

    @property
    def success(self) -> bool | None:
        """None when neither side of a combat has a die: the GM rules."""
        if self.npcs and not self.npcs.dice:
            return True if self.squad.dice else None
        if not self.squad.dice:
            return False
        return self.margin > 0 or (self.margin == 0 and self.ties_succeed)

    def sides_of(self, character: int) -> tuple[Side, Side | int] | None:
        """The character's side and what it is up against, if they take part."""
        if self.squad.positions_of(character):
            return self.squad, self.against
        if self.npcs and self.npcs.positions_of(character):
            return self.npcs, self.squad
        return None
