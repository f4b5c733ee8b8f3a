"""A mission's rehearsal as its page tells it: who plays, each scene's rolls and fights, and where the Pot runs dry."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from campaigns.models import Campaign
from campaigns.words import Primary
from characters.models import Character, Status
from characters.rules import Build
from sessions.models import Mission, Plan
from sessions.moves.draws import whole_squad
from sessions.rules.pool import DICE_PER_CHARACTER, MAX_DICE
from sessions.rules.rehearsal import PotLaw
from story import marks, rehearsal
from story.links import Links, things_of
from story.models import Scene
from story.pot_plot import Spread
from story.rehearsal import RehearsedRoll, RehearsedScene

# What the table first offers for a fight, to both sides.
FOUGHT_WITH = Primary.PHYSIQUE.value
# Chances of an empty Pot.
LIKELY, POSSIBLE = 0.5, 0.1


@dataclass(frozen=True)
class Troupe:
    """Who rehearses."""

    builds: list[Build]
    # It gives the thresholds.
    size: int
    pot: int
    # A typical squad has none.
    names: tuple[str, ...] = ()


def typical_troupe(campaign: Campaign, size: int) -> Troupe:
    return Troupe(rehearsal.typical_squad(size, campaign.house), size, DICE_PER_CHARACTER * size)


def own_troupe(campaign: Campaign, mission: Mission) -> Troupe | None:
    """A running mission keeps its size and its bowls, and its wounded sit out. For another, they will have healed."""
    members = list(campaign.characters.filter(status=Status.SQUAD))
    size, pot = len(members), DICE_PER_CHARACTER * len(members)
    if mission.is_running:
        members, size, pot = whole_squad(members, allow_loners=False), mission.squad_size, mission.pool.size
    if not members:
        return None
    return Troupe([one.build for one in members], size, pot, tuple(one.name for one in members))


@dataclass(frozen=True)
class RollLine:
    # Its name in the query string.
    key: str
    title: str
    # Empty if the title already says it.
    asked: str
    played: RehearsedRoll
    with_a_full_pot: float


@dataclass(frozen=True)
class FightLine:
    title: str
    dice: int
    npc_dice: int
    # None while it has no NPC.
    chance: float | None
    with_a_full_pot: float


@dataclass(frozen=True)
class SceneLines:
    scene: Scene
    rank: int
    lines: list[RollLine | FightLine]
    pot: Spread
    empty: float


class RunThrough:
    def __init__(
        self, campaign: Campaign, mission: Mission, troupe: Troupe, taking_part: int | None, left_out: Collection[str]
    ) -> None:
        scenes = list(mission.scenes.all())
        self._house, self._links = campaign.house, Links(campaign, scenes, things_of(campaign, mission))
        self._npcs = {one.pk: one for one in self._links.things.values() if isinstance(one, Character)}
        self._full = PotLaw.full(troupe.pot)
        self._fighting_dice = rehearsal.dice_of(troupe.builds, FOUGHT_WITH, taking_part)
        places = [
            (index, number)
            for index, scene in enumerate(scenes)
            for number, _roll in enumerate(marks.rolls_in(scene.text, self._house))
            if _key(scene, number) in left_out
        ]
        self.played = rehearsal.rehearse(
            [scene.text for scene in scenes],
            troupe.builds,
            self._house,
            taking_part=taking_part,
            left_out=set(places),
            squad_size=troupe.size,
            pot=troupe.pot,
        )
        self.scenes = [
            SceneLines(scene, rank, list(self._lines(scene, played)), Spread.of(played.after), played.after.empty)
            for rank, (scene, played) in enumerate(zip(scenes, self.played.scenes, strict=True), start=1)
        ]
        named = self._links.things_in(*scenes)
        plans = [one for one in self._links.things.values() if isinstance(one, Plan) and one not in named]
        self.other_fights = [self._fight(plan, self._full) for plan in plans]

    @property
    def runs_dry_in(self) -> SceneLines | None:
        """The first scene that more often than not ends with an empty Pot."""
        return next((one for one in self.scenes if one.empty >= LIKELY), None)

    @property
    def may_run_dry_in(self) -> SceneLines | None:
        return next((one for one in self.scenes if one.empty >= POSSIBLE), None)

    @property
    def runs_short_in(self) -> SceneLines | None:
        """The first scene with a roll that usually gets fewer dice than it would from a full Pot."""
        for lines, scene in zip(self.scenes, self.played.scenes, strict=True):
            law = scene.before
            for roll in scene.rolls:
                if roll.outcome:
                    if law.quantile(0.5) < min(roll.dice, law.size):
                        return lines
                    law = roll.outcome.pot
        return None

    def _lines(self, scene: Scene, played: RehearsedScene) -> Iterator[RollLine | FightLine]:
        """A fight meets the Pot that is left where the scene first names it."""
        law, rolls, met = played.before, enumerate(played.rolls), set()
        for piece in marks.read(scene.text, self._house):
            if isinstance(piece, marks.PreparedRoll):
                number, roll = next(rolls)
                yield self._roll(_key(scene, number), roll)
                law = roll.outcome.pot if roll.outcome else law
            elif isinstance(piece, marks.Name):
                plan = self._links.find(scene, piece.name)
                if isinstance(plan, Plan) and plan not in met:
                    met.add(plan)
                    yield self._fight(plan, law)

    def _roll(self, key: str, played: RehearsedRoll) -> RollLine:
        roll, asked = played.roll, played.roll.asked(self._house)
        fresh = self._full.success(played.dice, played.threshold, ties_succeed=self._house.ties_succeed)
        return RollLine(key, roll.label or asked, asked if roll.label else "", played, fresh)

    def _fight(self, plan: Plan, law: PotLaw) -> FightLine:
        cast = [(self._npcs[pk], number) for pk, number in plan.cast if pk in self._npcs]
        their_pot = DICE_PER_CHARACTER * sum(number for _npc, number in cast) if plan.dice is None else plan.dice
        npc_dice = min(sum(npc.build.score(FOUGHT_WITH) * number for npc, number in cast), their_pot, MAX_DICE)
        chance, fresh = (
            one.victory(self._fighting_dice, npc_dice, ties_succeed=self._house.ties_succeed)
            for one in (law, self._full)
        )
        return FightLine(plan.name, self._fighting_dice, npc_dice, chance if cast else None, fresh)


def _key(scene: Scene, number: int) -> str:
    return f"{scene.pk}-{number + 1}"
