"""The scene being played, as the GM's table needs it: its text, and how each of its marks stands."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.utils.safestring import SafeString

from campaigns.models import Campaign
from characters.models import Character, Item
from core.prepared import prepared
from core.text import fold
from sessions.engine import lines
from sessions.engine.facts import Facts
from sessions.models import Entry, Mission, Plan
from sessions.models.action import DESCRIPTION_LENGTH
from sessions.moves.actions import Settled
from sessions.moves.combat import Engaged, FightJoined, FightStarted
from story import marks, progress
from story.known import dossiers_of
from story.links import Links, Thing
from story.mentions import Text
from story.models import Clock, Dossier, Scene
from story.moves.showing import PassageShown
from table.story_values import ClockValue, Handout
from table.values import Badge, ItemValue, Named

# A scene in which more than this has happened forgets its oldest ticks.
MAX_TICKS = 200


@dataclass(frozen=True)
class RollCue:
    roll: marks.PreparedRoll
    # Whether it succeeded, each time that it was made in this scene.
    outcomes: tuple[bool, ...]


@dataclass(frozen=True)
class PassageCue:
    text: str
    was_shown: bool


@dataclass(frozen=True)
class PlanValue(Named):
    cast: tuple[tuple[int, int], ...]
    was_fought: bool


@dataclass(frozen=True)
class DossierValue(Named):
    handout: Handout
    gm_notes: Text
    is_public: bool
    seat_ids: tuple[int, ...]
    is_closed: bool


@dataclass(frozen=True)
class LootValue(Named):
    item: ItemValue
    is_hidden: bool


ThingValue = ClockValue | PlanValue | Badge | DossierValue | LootValue


@dataclass(frozen=True)
class NameCue:
    name: str
    label: str
    # None if the name is nothing yet.
    thing: ThingValue | None
    # For an NPC: the text of its dossier, while some players have yet to read it.
    introduction: Text | None = None


Piece = SafeString | RollCue | PassageCue | NameCue


@dataclass(frozen=True)
class Scenario:
    scenes: tuple[Named, ...] = ()
    # The ids of those that have been played, the current one included.
    played: frozenset[int] = frozenset()
    current: Named | None = None
    pieces: tuple[Piece, ...] = ()

    @property
    def number(self) -> int:
        """The current scene's, or 0."""
        return self.scenes.index(self.current) + 1 if self.current else 0

    @property
    def texts(self) -> list[Text]:
        """Those of the dossiers that the scene names."""
        cues = [piece for piece in self.pieces if isinstance(piece, NameCue)]
        dossiers = [cue.thing for cue in cues if isinstance(cue.thing, DossierValue)]
        introductions = [cue.introduction for cue in cues if cue.introduction]
        return [*introductions, *(text for one in dossiers for text in (one.handout.written, one.gm_notes))]

    @property
    def following(self) -> Named | None:
        return next(iter(self.scenes[self.number :]), None)


def read(campaign: Campaign, mission: Mission, scenes: Sequence[Scene]) -> Scenario:
    current = progress.current_scene(scenes)
    return Scenario(
        scenes=tuple(Named(one.pk, one.title) for one in scenes),
        played=frozenset(one.pk for one in scenes if one.entered_at),
        current=Named(current.pk, current.title) if current else None,
        pieces=tuple(_pieces(campaign, mission, current, scenes)) if current else (),
    )


def _pieces(campaign: Campaign, mission: Mission, scene: Scene, scenes: Sequence[Scene]) -> Iterator[Piece]:
    links = Links.of_names(campaign, mission, scenes, [scene])
    text, happened = links.current_text(scene), _happened(mission, scene, scenes)
    outcomes = iter(_outcomes(marks.rolls_in(text, campaign.house), happened))
    shown = {one.text for one in happened if isinstance(one, PassageShown)}
    fought = {one.encounter for one in happened if isinstance(one, Engaged)}
    dossiers = dossiers_of(campaign, [one for one in links.things.values() if isinstance(one, Character)])
    # Names are looked up as they were written: after a swap, today's would each lead to the other's thing.
    written = (one for one in marks.read(scene.text, campaign.house) if isinstance(one, marks.Name))
    for piece in marks.read(text, campaign.house):
        match piece:
            case marks.PreparedRoll():
                yield RollCue(piece, next(outcomes))
            case marks.Passage():
                yield PassageCue(piece.text, piece.text in shown)
            case marks.Name():
                thing = links.find(scene, next(written, piece).name)
                dossier = dossiers.get(thing.pk) if isinstance(thing, Character) else None
                text_to_give = Text.of(dossier, "text") if dossier and not dossier.is_public else None
                value = _value(thing, fought) if thing else None
                yield NameCue(piece.name, piece.label or piece.name, value, text_to_give)
            case _:
                yield piece


def _happened(mission: Mission, scene: Scene, scenes: Sequence[Scene]) -> list[Facts]:
    def ticks(mission: Mission, bounds: tuple[int, ...]) -> "QuerySet[Entry, tuple[Any, ...]]":
        kinds = [facts.kind for facts in (Settled, PassageShown, FightStarted, FightJoined)]
        entries = Entry.objects.filter(progress.within(bounds), mission=mission, kind__in=kinds).in_force()
        return lines.columns_of(entries.reverse()[:MAX_TICKS])

    return [
        lines.recent_line(row).facts for row in reversed(prepared(ticks, mission, progress.bounds_of(scene, scenes)))
    ]


def _outcomes(rolls: Sequence[marks.PreparedRoll], happened: Sequence[Facts]) -> list[tuple[bool, ...]]:
    """For each prepared roll. Twins take their turns in order, and the last of them gets any further tries."""
    found: dict[int, list[bool]] = defaultdict(list)
    for made in happened:
        if isinstance(made, Settled) and not made.npcs and (candidates := _meant_by(made, rolls)):
            found[next((at for at in candidates if not found[at]), candidates[-1])].append(made.success)
    return [tuple(found[at]) for at in range(len(rolls))]


def _meant_by(made: Settled, rolls: Sequence[marks.PreparedRoll]) -> list[int]:
    """A roll with a label is known by it, even if the GM changed the characteristic. Others, by what was rolled."""

    def is_alike(roll: marks.PreparedRoll) -> bool:
        same_odds = roll.difficulty == made.difficulty if roll.difficulty else roll.threshold == made.threshold_thrown
        return roll.characteristic == made.characteristic and same_odds

    said = fold(made.description)
    named = [at for at, roll in enumerate(rolls) if said and fold(describing(roll)) == said]
    unnamed = [at for at, roll in enumerate(rolls) if not roll.label]
    return [at for at in named or unnamed if is_alike(rolls[at])] or named


def describing(roll: marks.PreparedRoll) -> str:
    """What goes in the form's description."""
    return roll.label[:DESCRIPTION_LENGTH]


def _value(thing: Thing, fought: set[str]) -> ThingValue:
    match thing:
        case Clock():
            return ClockValue.of(thing)
        case Plan():
            return PlanValue(thing.pk, thing.name, tuple(map(tuple, thing.cast)), thing.name in fought)
        case Character():
            return Badge.of(thing)
        case Dossier():
            return DossierValue(
                thing.pk,
                thing.name,
                Handout.of(thing),
                Text.of(thing, "gm_notes"),
                thing.is_public,
                thing.seat_ids,
                thing.is_closed,
            )
        case Item():
            return LootValue(thing.pk, thing.name, ItemValue.of(thing), thing.is_hidden)
