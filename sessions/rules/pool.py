"""The two bowls."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

DICE_PER_CHARACTER = 4
REVIVING_FACE = 6
DOOMED_FACES = (1, 2)
# Not a rule of the game: what the page can draw and the odds can count.
MAX_DICE = 200


@dataclass(frozen=True)
class Pool:
    pot: int
    cemetery: int = 0

    def __post_init__(self) -> None:
        if self.pot < 0 or self.cemetery < 0:
            raise ValidationError(_("There are not that many dice in that bowl."))
        if self.size > MAX_DICE:
            raise ValidationError(_("A pool holds %s dice at most.") % MAX_DICE)

    @classmethod
    def of(cls, characters: int) -> Self:
        return cls(pot=DICE_PER_CHARACTER * characters)

    @property
    def size(self) -> int:
        return self.pot + self.cemetery

    def draw(self, scores: Iterable[int]) -> list[int]:
        """In order, each takes as many dice as their score, or what is left."""
        left, draws = self.pot, []
        for score in scores:
            draws.append(min(score, left))
            left -= draws[-1]
        return draws

    def settle(self, faces: Sequence[int]) -> "Pool":
        """First each 6 brings a die back from the Cemetery, then each 1 or 2 goes there."""
        return self.revive(self.revived_by(faces)).bury(doomed(faces))

    def revived_by(self, faces: Sequence[int]) -> int:
        return min(faces.count(REVIVING_FACE), self.cemetery)

    def revive(self, dice: int) -> "Pool":
        return Pool(self.pot + dice, self.cemetery - dice)

    def bury(self, dice: int) -> "Pool":
        return self.revive(-dice)

    @property
    def usual_rest(self) -> int:
        """House rule: half the Cemetery, rounded up."""
        return (self.cemetery + 1) // 2

    def resize(self, size: int) -> "Pool":
        """House rule: new dice go to the Pot, and dice are removed from the Cemetery first."""
        cemetery = max(0, self.cemetery - max(0, self.size - size))
        return Pool(size - cemetery, cemetery)


def doomed(faces: Iterable[int]) -> int:
    return sum(face in DOOMED_FACES for face in faces)
