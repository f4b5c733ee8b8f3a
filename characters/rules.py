"""How a character is built, and what follows from the nine scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaigns.house import HouseRules
from campaigns.words import SECONDARIES_OF, Rounding, Secondary

POINTS = 20
STARTING_CAPACITY = 4
NEWCOMER_SOCIAL_HEALTH = 1
# Not a rule of the game: what a sheet has room for.
MAX_SCORE = 30


def mean(values: Sequence[int], rounding: Rounding) -> int:
    """In whole numbers, because Python's `round` sends halves to even."""
    total, count = sum(values), len(values)
    if rounding == Rounding.DOWN:
        return total // count
    if rounding == Rounding.UP:
        return -(-total // count)
    return (2 * total + count) // (2 * count)


@dataclass(frozen=True)
class Build:
    secondaries: Mapping[str, int]
    house: HouseRules

    def __hash__(self) -> int:
        return hash(tuple(self.secondaries.values()))

    def score(self, characteristic: str) -> int:
        if characteristic in SECONDARIES_OF:
            return mean([self.secondaries[key] for key in SECONDARIES_OF[characteristic]], self.house.rounding)
        return self.secondaries[characteristic]

    @property
    def max_physical_health(self) -> int:
        return mean([self.score("physique"), self.score("esprit")], self.house.rounding) + 2

    @property
    def max_social_health(self) -> int:
        return max(1, self.score("social"))

    @property
    def points(self) -> int:
        return sum(self.secondaries.values())

    def faults(self, awarded_points: int = 0) -> list[str]:
        """Why these scores are not legal for a player character. Empty when they are."""
        return self.point_faults(awarded_points) + self._limit_faults()

    def point_faults(self, awarded_points: int) -> list[str]:
        missing, extra = POINTS - self.points, self.points - POINTS - awarded_points
        if missing > 0:
            wording = ngettext(
                "%(count)s point is still to be spent: the scores add up to %(total)s instead of %(due)s.",
                "%(count)s points are still to be spent: the scores add up to %(total)s instead of %(due)s.",
                missing,
            )
            return [wording % {"count": missing, "total": self.points, "due": POINTS}]
        if extra > 0:
            wording = ngettext(
                "%(count)s point too many: the scores add up to %(total)s instead of %(due)s.",
                "%(count)s points too many: the scores add up to %(total)s instead of %(due)s.",
                extra,
            )
            return [wording % {"count": extra, "total": self.points, "due": POINTS + awarded_points}]
        return []

    def _limit_faults(self) -> list[str]:
        faults, least, most = [], self.house.min_score, self.house.max_score
        for key, score in self.secondaries.items():
            said = {"name": self.house.name_of(key), "score": score}
            if score < least:
                faults.append(
                    _("%(name)s is %(score)s: the minimum is %(limit)s (house rule).") % (said | {"limit": least})
                )
            elif most is not None and score > most:
                faults.append(
                    _("%(name)s is %(score)s: the maximum is %(limit)s (house rule).") % (said | {"limit": most})
                )
        return faults


def random_build(house: HouseRules, source: Random) -> Build:
    """Points tend to go where there already are some, which gives characters a speciality."""
    scores = dict.fromkeys(Secondary.values, house.min_score)
    ceiling = min(house.max_score or 6, 6)
    for _point in range(POINTS - sum(scores.values())):
        choices = [key for key, score in scores.items() if score < ceiling]
        scores[source.choices(choices, [scores[key] + 1 for key in choices])[0]] += 1
    return Build(scores, house)
