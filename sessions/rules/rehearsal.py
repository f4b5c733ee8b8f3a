"""House rule: a rehearsal plays a list of rolls from a full Pot, with no power and no rest.

Each roll draws its dice or what is left, fails with no die, and settles. Nothing is sampled: every way in which the
dice can fall is counted, in floating point.
"""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import comb, fsum
from typing import Self

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from sessions.rules import odds
from sessions.rules.pool import DOOMED_FACES, MAX_DICE

# Not a rule of the game: it keeps the longest rehearsal of the largest Pot to a few seconds.
MAX_ROLLS = 200
# The chance that a die which is not a 6 shows a 1 or a 2.
_DOOMED = len(DOOMED_FACES) / 5


@dataclass(frozen=True)
class PotLaw:
    """The chance of each number of dice in the Pot, from none to all. The other dice are in the Cemetery."""

    chances: tuple[float, ...]

    @classmethod
    def full(cls, size: int) -> Self:
        if not 0 <= size <= MAX_DICE:
            raise ValidationError(_("A Pot holds 0 to %s dice.") % MAX_DICE)
        return cls((0.0,) * size + (1.0,))

    @property
    def size(self) -> int:
        return len(self.chances) - 1

    @property
    def empty(self) -> float:
        return self.chances[0] / fsum(self.chances)

    def quantile(self, share: float) -> int:
        """The smallest Pot that is not exceeded that often. 0.5 gives the median."""
        # The slack keeps a rounding error from deciding an exact half.
        return next(pot for pot, so_far in enumerate(accumulate(self.chances)) if so_far >= share - 1e-9)

    def success(self, dice: int, threshold: int, *, ties_succeed: bool) -> float:
        needed = threshold if ties_succeed else threshold + 1
        return self._over_draws(dice, lambda drawn: _reaches(drawn, needed) if drawn else 0)

    def victory(self, dice: int, npc_dice: int, *, ties_succeed: bool) -> float:
        """In one round of combat. A round with no die on either side is for the GM to rule, and is not counted."""
        return self._over_draws(
            dice, lambda drawn: float(odds.success(drawn, ties_succeed=ties_succeed, npc_dice=npc_dice) or 0)
        )

    def _over_draws(self, dice: int, chance_with: Callable[[int], float]) -> float:
        """For those who want that many dice, and get them or what is left."""
        weighted = (chance * chance_with(min(dice, pot)) for pot, chance in enumerate(self.chances) if chance)
        # The sum is 1 but for rounding. Dividing by it makes what is certain come out as exactly 1.
        return fsum(weighted) / fsum(self.chances)

    def after(self, dice: int) -> "PotLaw":
        """`Pool.settle`, for every Pot and every throw at once."""
        size, dice = self.size, min(dice, self.size)
        # First the 6s. `waiting[n][pot]` is the chance that they leave that Pot, with n other dice still to be read.
        waiting = [[0.0] * (size + 1) for _others in range(dice + 1)]
        for pot, chance in enumerate(self.chances):
            drawn = min(dice, pot)
            for sixes, share in enumerate(_sixes(drawn) if chance else ()):
                waiting[drawn - sixes][min(pot + sixes, size)] += chance * share
        # Then the 1s and 2s, a die at a time. Each row joins in when it has as many dice left to read as the others.
        law = waiting.pop()
        for row in reversed(waiting):
            law = [
                joining + same * (1 - _DOOMED) + one_more * _DOOMED
                for joining, (same, one_more) in zip(row, pairwise([*law, 0.0]), strict=True)
            ]
        return PotLaw(tuple(law))


@dataclass(frozen=True)
class Outcome:
    success: float
    # Once the roll is settled.
    pot: PotLaw

    @property
    def empty(self) -> float:
        return self.pot.empty


def rehearse(pot: int, attempts: Sequence[tuple[int, int]], *, ties_succeed: bool = False) -> list[Outcome]:
    """One outcome for each (dice, threshold)."""
    if len(attempts) > MAX_ROLLS:
        raise ValidationError(
            _("A rehearsal takes %(most)s rolls at most, and this one has %(count)s.")
            % {"most": MAX_ROLLS, "count": len(attempts)}
        )
    law, outcomes = PotLaw.full(pot), []
    for dice, threshold in attempts:
        success = law.success(dice, threshold, ties_succeed=ties_succeed)
        law = law.after(dice)
        outcomes.append(Outcome(success, law))
    return outcomes


@functools.cache
def _sixes(dice: int) -> tuple[float, ...]:
    """The chance of each number of 6s."""
    return tuple(comb(dice, sixes) * 5 ** (dice - sixes) / 6**dice for sixes in range(dice + 1))


def _reaches(dice: int, total: int) -> float:
    tail = _at_least(dice)
    return tail[max(total - dice, 0)] if total <= 6 * dice else 0.0


@functools.cache
def _at_least(dice: int) -> tuple[float, ...]:
    """The chance of each total or more, from the lowest total up."""
    if not dice:
        return (1.0,)
    # `odds` answers for one roll. A rehearsal asks for every number of dice, so each builds on the one before.
    fewer = (1.0,) * 5 + _at_least(dice - 1) + (0.0,) * 5
    return tuple(sum(fewer[start : start + 6]) / 6 for start in range(5 * dice + 1))
