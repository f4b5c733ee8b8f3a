"""Exact odds of a roll, before any power."""

import functools
import threading
from collections.abc import Callable
from fractions import Fraction
from typing import Any, ParamSpec, TypeVar

import icepool
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from sessions.rules.pool import DOOMED_FACES, MAX_DICE, REVIVING_FACE

P = ParamSpec("P")
T = TypeVar("T")

# icepool fills caches of its own as it goes, and promises nothing about threads.
_lock = threading.RLock()
_REVIVES = icepool.d6.map(lambda face: int(face == REVIVING_FACE))


def _remembered(function: Callable[P, T]) -> Callable[P, T]:
    @functools.lru_cache(maxsize=4096)
    @functools.wraps(function)
    def locked(*args: P.args, **kwargs: P.kwargs) -> T:
        with _lock:
            return function(*args, **kwargs)

    return locked  # type: ignore[return-value]


def _check(*counts: int) -> None:
    if not all(0 <= count <= MAX_DICE for count in counts):
        raise ValidationError(_("Odds are worked out for 0 to %s dice.") % MAX_DICE)


def _sum_of(dice: int, die: Any = icepool.d6) -> Any:
    _check(dice)
    return dice @ die if dice else icepool.Die([0])


@_remembered
def against_threshold(dice: int, threshold: int) -> tuple[Fraction, Fraction]:
    """The chances of a total above the threshold, and equal to it."""
    total = _sum_of(dice)
    return total.probability(">", threshold), total.probability(threshold)


@_remembered
def against_dice(dice: int, other_dice: int) -> tuple[Fraction, Fraction]:
    """One pass over the two laws: comparing them in icepool tries every pair of totals, which is slower."""
    _check(dice, other_dice)
    ours, theirs = _sum_of(dice), _sum_of(other_dice)
    above = tie = below_so_far = 0
    for total in range(min(dice, other_dice), 6 * dice + 1):
        above += ours.quantity(total) * below_so_far
        tie += ours.quantity(total) * theirs.quantity(total)
        below_so_far += theirs.quantity(total)
    outcomes = 6 ** (dice + other_dice)
    return Fraction(above, outcomes), Fraction(tie, outcomes)


def success(dice: int, *, ties_succeed: bool, threshold: int = 0, npc_dice: int | None = None) -> Fraction | None:
    """Agrees with `Roll.success`, None included."""
    if not dice:
        return None if npc_dice == 0 else Fraction(0)
    above, tie = against_threshold(dice, threshold) if npc_dice is None else against_dice(dice, npc_dice)
    return above + tie if ties_succeed else above


@_remembered
def expected_loss(dice: int, cemetery: int) -> Fraction:
    """The dice that the Pot loses on average. Means add up, so each face's own law is enough."""
    revived = _sum_of(dice, _REVIVES).map(lambda sixes: min(sixes, cemetery))
    return Fraction(dice * len(DOOMED_FACES), 6) - Fraction(revived.mean())


@_remembered
def distribution(dice: int) -> dict[int, float]:
    total = _sum_of(dice)
    return {outcome: quantity / total.denominator() for outcome, quantity in total.items()}
