"""One character's service record, worked out from the entries in force that a viewer may see."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction

from campaigns.access import Viewer
from characters.models import Character
from review.names import Names
from sessions.engine.facts import Facts, Who
from sessions.models import Entry, Mission, Reinforcement
from sessions.moves.actions import Settled
from sessions.moves.awards import Awarded
from sessions.moves.deaths import Arrived, Died
from sessions.moves.missions import MissionStarted
from sessions.moves.roster import Joined
from sessions.rules import odds

# Being named in one of these is having served in its mission.
SERVICE = (Joined.kind, Arrived.kind, MissionStarted.kind, Died.kind, Settled.kind)


@dataclass
class Tour:
    """The character's part in one mission."""

    mission: Mission
    rolls: int = 0
    successes: int = 0
    came_as_reinforcement: bool = False
    died: bool = False


@dataclass(frozen=True)
class Hand:
    """The character's own dice in a roll, as they fell: before any power."""

    faces: tuple[int, ...]
    roll: Settled
    sequence: int
    mission: Mission

    @property
    def total(self) -> int:
        return sum(self.faces)

    @property
    def lead(self) -> float:
        """Over the average of as many dice."""
        return self.total - 3.5 * len(self.faces)

    @property
    def chance(self) -> Fraction:
        """Of a total that is at least as high or, for one under the average, at least as low."""
        above, equal = odds.against_threshold(len(self.faces), self.total)
        return above + equal if self.lead > 0 else 1 - above

    @property
    def one_in(self) -> int:
        return round(1 / self.chance)


@dataclass(frozen=True)
class Promotion:
    rank: str
    time: datetime
    sequence: int


@dataclass
class Career:
    tours: list[Tour] = field(default_factory=list)
    promotions: list[Promotion] = field(default_factory=list)
    # By their chances, since 12 is a feat with two dice and a disgrace with six.
    best: Hand | None = None
    worst: Hand | None = None
    # The nearest first.
    predecessors: list[Who] = field(default_factory=list)
    successor: Who | None = None

    @property
    def feats(self) -> list[Hand]:
        return [hand for hand in (self.best, self.worst) if hand]

    @property
    def rolls(self) -> int:
        return sum(tour.rolls for tour in self.tours)

    @property
    def successes(self) -> int:
        return sum(tour.successes for tour in self.tours)


def of(viewer: Viewer, character: Character) -> Career:
    career, hands, missions = Career(), [], Mission.visible_to(viewer).in_bulk()
    tours: dict[int, Tour] = {}
    entries = Entry.visible_to(viewer).in_force().about(character).filter(kind__in=[*SERVICE, Awarded.kind])
    for sequence, time, mission, *stored in entries.values_list(
        "sequence", "time", "mission", "kind", "facts", "identities"
    ):
        facts = Facts.read(*stored)
        if isinstance(facts, Awarded):
            career.promotions += [Promotion(facts.rank, time, sequence)] if facts.rank else []
        elif mission in missions:
            tour = tours.setdefault(mission, Tour(missions[mission]))
            tour.died |= isinstance(facts, Died) and facts.name.id == character.pk
            tour.came_as_reinforcement |= isinstance(facts, Arrived) and facts.name.id == character.pk
            if isinstance(facts, Settled):
                tour.rolls += 1
                tour.successes += facts.success
                hands += [Hand(faces, facts, sequence, tour.mission) for faces in _thrown_by(character, facts)]
    career.tours = list(tours.values())
    career.best = _least_likely(hand for hand in hands if hand.lead > 0)
    career.worst = _least_likely(hand for hand in hands if hand.lead < 0)
    career.predecessors, career.successor = _succession(viewer, character)
    return career


def _least_likely(hands: Iterator[Hand]) -> Hand | None:
    return min(hands, key=lambda hand: hand.chance, default=None)


def _thrown_by(character: Character, roll: Settled) -> Iterator[tuple[int, ...]]:
    for who, faces in roll.dealt(roll.faces_thrown):
        if who.id == character.pk and faces:
            yield tuple(faces)


def _succession(viewer: Viewer, character: Character) -> tuple[list[Who], Who | None]:
    arrivals = Reinforcement.objects.filter(mission__campaign=viewer.campaign, status=Reinforcement.Status.ARRIVED)
    rows = list(arrivals.select_related("newcomer", "death__character"))
    replaced, names = {row.newcomer_id: row.death.character for row in rows}, Names(viewer.campaign)
    before, latest = [], character
    while latest.pk in replaced:
        before.append(names.today(Who.of(latest := replaced.pop(latest.pk))))
    heir = next((row.newcomer for row in rows if row.death.character_id == character.pk), None)
    return before, names.today(Who.of(heir)) if heir else None
