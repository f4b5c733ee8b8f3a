"""What the rolls add up to. Only entries in force are given to these functions."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction

from django.utils.translation import gettext as _

from campaigns.words import Difficulty
from review.names import Names
from sessions.engine.facts import Facts, Who
from sessions.moves.actions import Settled
from sessions.moves.missions import MissionStarted, SessionOpened
from sessions.moves.notes import FreeRoll
from sessions.rules import odds

# Fewer than these, and chance explains anything.
MIN_ROLLS, MIN_FACES = 10, 60
# The chi-squared value, at five degrees of freedom, that fair dice pass once in twenty times.
SURPRISING_FACES = 11.07


COUNTED = (MissionStarted.kind, SessionOpened.kind, Settled.kind, FreeRoll.kind)


def chance_of(roll: Settled) -> Fraction | None:
    """Of success, as the dice were thrown: before any power."""
    npc_dice = len(roll.npcs.faces) if roll.npcs else None
    return odds.success(
        len(roll.faces), threshold=roll.threshold_thrown, npc_dice=npc_dice, ties_succeed=roll.ties_succeed
    )


def held_back(roll: Settled) -> list[Who]:
    """Who chose not to go, unlike those who declared and found the Pot empty."""
    declared = {one.name.id or one.name.name for one in roll.participants}
    return [who for who in roll.sat_out if (who.id or who.name) not in declared]


def _level(roll: Settled) -> str:
    if roll.npcs:
        return _("Combat")
    return str(roll.difficulty.label) if roll.difficulty else _("Other")


@dataclass
class Luck:
    rolls: int = 0
    successes: int = 0
    expected: float = 0
    variance: float = 0

    def add(self, chance: Fraction, success: bool) -> None:
        self.rolls += 1
        self.successes += success
        self.expected += float(chance)
        self.variance += float(chance * (1 - chance))

    @property
    def verdict(self) -> str:
        if self.rolls < MIN_ROLLS:
            return _("Too few rolls to tell")
        if (self.successes - self.expected) ** 2 <= 4 * self.variance:  # Two standard deviations.
            return _("As promised")
        return _("Better than promised") if self.successes > self.expected else _("Worse than promised")


@dataclass
class FaceCount:
    counts: Counter[int] = field(default_factory=Counter)

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def shares(self) -> list[tuple[int, int, Fraction]]:
        return [(face, self.counts[face], Fraction(self.counts[face], self.total or 1)) for face in range(1, 7)]

    @property
    def verdict(self) -> str:
        if self.total < MIN_FACES:
            return _("Too few rolls to tell")
        fair = self.total / 6
        if sum((self.counts[face] - fair) ** 2 / fair for face in range(1, 7)) <= SURPRISING_FACES:
            return _("Nothing that fair dice would not do")
        return _("Uneven: fair dice do this less than once in twenty times")


@dataclass
class Fill:
    """One filling of the Pot, and the roll after which half of it, then all of it, was gone."""

    rolls: int = 0
    half_gone: int | None = None
    empty: int | None = None


class Numbers:
    def __init__(self) -> None:
        self.overall = Luck()
        self.by_difficulty: dict[str, Luck] = defaultdict(Luck)
        self.by_characteristic: dict[str, Luck] = defaultdict(Luck)
        self.took_part, self.sat_out = Counter[Who](), Counter[Who]()
        self.generated, self.typed = FaceCount(), FaceCount()
        self.fills: list[Fill] = []

    def add(self, entries: Iterable[Facts]) -> None:
        """In the log's order."""
        for facts in entries:
            if isinstance(facts, MissionStarted) or (isinstance(facts, SessionOpened) and facts.refill):
                self.fills.append(Fill())
            elif isinstance(facts, FreeRoll):
                (self.typed if facts.typed else self.generated).counts.update(facts.faces)
            elif isinstance(facts, Settled):
                self._add_roll(facts)

    def _add_roll(self, roll: Settled) -> None:
        if (chance := chance_of(roll)) is not None and not roll.overruled:
            for luck in (self.overall, self.by_difficulty[_level(roll)], self.by_characteristic[roll.label]):
                luck.add(chance, roll.success)
        self.took_part.update(one.name for one in roll.participants if one.dice)
        self.sat_out.update(held_back(roll))
        for side in roll.sides:
            for position, face in enumerate(side.faces_thrown):
                (self.typed if position in side.typed_positions else self.generated).counts[face] += 1
        if self.fills:
            fill = self.fills[-1]
            fill.rolls += 1
            if fill.half_gone is None and roll.pot_after <= roll.cemetery_after:
                fill.half_gone = fill.rolls
            if fill.empty is None and not roll.pot_after:
                fill.empty = fill.rolls

    def rename(self, names: Names) -> None:
        """Once all is added, it brings together what one character did under several names."""
        for counts in (self.took_part, self.sat_out):
            for who, count in list(counts.items()):
                counts[who] -= count
                counts[names.today(who)] += count

    @property
    def luck_tables(self) -> list[tuple[str, list[tuple[str, Luck]]]]:
        order = [*map(str, Difficulty.labels), _("Combat"), _("Other")]
        return [
            (_("Difficulty"), sorted(self.by_difficulty.items(), key=lambda row: order.index(row[0]))),
            (_("Characteristic"), sorted(self.by_characteristic.items(), key=lambda row: -row[1].rolls)),
        ]

    @property
    def attendance(self) -> list[tuple[str, int, int, Fraction]]:
        rows = [(who.name, self.took_part[who], self.sat_out[who]) for who in self.took_part + self.sat_out]
        return [
            (name, part, out, Fraction(part, part + out))
            for name, part, out in sorted(rows, key=lambda row: (-row[1], row[0]))
        ]

    @property
    def pot_life(self) -> list[tuple[str, int, float | None]]:
        """How many fillings got that far, and after how many rolls as a median."""
        stages: list[tuple[str, Callable[[Fill], int | None]]] = [
            (_("Half gone"), lambda fill: fill.half_gone),
            (_("Empty"), lambda fill: fill.empty),
        ]
        reached = [(label, [rolls for fill in self.fills if (rolls := stage(fill))]) for label, stage in stages]
        return [(label, len(rolls), statistics.median(rolls) if rolls else None) for label, rolls in reached]
