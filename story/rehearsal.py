"""A scenario's prepared rolls, rehearsed in the order in which they are written.

For example, `rehearse([scene.text for scene in outline.scenes], typical_squad(4, house), house).mean_success`.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import fmean

from campaigns.house import HouseRules
from campaigns.words import SECONDARIES_OF
from characters.rules import Build
from sessions.rules import rehearsal
from sessions.rules.pool import Pool
from sessions.rules.rehearsal import Outcome, PotLaw
from story import marks

# A scene's number and a roll's number in that scene, both from 0.
Place = tuple[int, int]


@dataclass(frozen=True)
class RehearsedRoll:
    roll: marks.PreparedRoll
    # What those who take part would draw from a Pot that had enough.
    dice: int
    threshold: int
    # None if it was left out.
    outcome: Outcome | None


@dataclass(frozen=True)
class RehearsedScene:
    rolls: tuple[RehearsedRoll, ...]
    before: PotLaw
    after: PotLaw


@dataclass(frozen=True)
class Rehearsal:
    scenes: tuple[RehearsedScene, ...]

    @property
    def outcomes(self) -> list[Outcome]:
        return [roll.outcome for scene in self.scenes for roll in scene.rolls if roll.outcome]

    @property
    def mean_success(self) -> float:
        """0 with no roll."""
        return fmean([outcome.success for outcome in self.outcomes] or [0])

    @property
    def empty_before_last_scene(self) -> float:
        return self.scenes[-1].before.empty if self.scenes else 0.0


def typical_squad(size: int, house: HouseRules) -> list[Build]:
    """Our invention. Each has 2 everywhere, but 3 in two secondaries of one primary: Physique, Mind, then Social.

    Four of them draw 8 to 10 dice for any roll.
    """
    primaries = list(SECONDARIES_OF.values())
    squad = []
    for member in range(size):
        turn, primary = divmod(member, len(primaries))
        strong = {primaries[primary][(turn + step) % 3] for step in (0, 1)}
        squad.append(Build({key: 3 if key in strong else 2 for keys in primaries for key in keys}, house))
    return squad


def dice_of(squad: Sequence[Build], characteristic: str, taking_part: int | None = None) -> int:
    """What the best `taking_part` of them want to draw, or all of them."""
    return sum(sorted((build.score(characteristic) for build in squad), reverse=True)[:taking_part])


def rehearse(
    texts: Sequence[str],
    squad: Sequence[Build],
    house: HouseRules,
    *,
    taking_part: int | None = None,
    left_out: Collection[Place] = (),
    squad_size: int | None = None,
    pot: int | None = None,
) -> Rehearsal:
    """`texts` are the scenes'. A running mission has its own `squad_size` and `pot`, whoever has died since."""
    squad_size = len(squad) if squad_size is None else squad_size
    law = PotLaw.full(Pool.of(squad_size).pot if pot is None else pot)
    rolls = [marks.rolls_in(text, house) for text in texts]
    attempts = {
        (scene, number): (dice_of(squad, roll.characteristic, taking_part), roll.against(house, squad_size))
        for scene, of_scene in enumerate(rolls)
        for number, roll in enumerate(of_scene)
    }
    kept = {place: attempt for place, attempt in attempts.items() if place not in left_out}
    played = rehearsal.rehearse(law.size, list(kept.values()), ties_succeed=house.ties_succeed)
    outcomes = dict(zip(kept, played, strict=True))
    scenes = []
    for scene, of_scene in enumerate(rolls):
        before, rehearsed = law, []
        for number, roll in enumerate(of_scene):
            outcome = outcomes.get((scene, number))
            rehearsed.append(RehearsedRoll(roll, *attempts[scene, number], outcome))
            law = outcome.pot if outcome else law
        scenes.append(RehearsedScene(tuple(rehearsed), before, law))
    return Rehearsal(tuple(scenes))
