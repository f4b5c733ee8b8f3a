"""A whole mission, as a person or a program writes it. `story.moves.filing` makes a draft of it.

    Outline(
        title="The pie",
        scenes=[{"title": "The yard", "text": "[[Gontran and his geese]]"}],
        npcs=[{"name": "Gontran", "scores": {"physique": 4, "cunning": 1}}, {"name": "Goose"}],
        encounters=[{"name": "Gontran and his geese", "cast": ["Gontran", {"npc": "Goose", "number": 2}]}],
    )

Things refer to each other by name, in any case, with or without accents. Of several with one name, a clock is meant
first, then an encounter, an NPC, a dossier, loot and gear. To mean another, give it a `key` and refer to that.
"""

from collections import Counter
from enum import Enum
from typing import Annotated, Any, Self

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from campaigns import house
from campaigns.models.campaign import NOTES_LENGTH
from campaigns.powers import MAX_GRIFFES, MAX_WEIGHT, Gear, Name, Power
from campaigns.words import CHARACTERISTICS, SECONDARIES_OF, Emblem, Family, Primary, Secondary
from characters.faces import MAX_FACE
from characters.models.character import DESCRIPTION_LENGTH
from characters.models.item import MAX_ITEMS_CARRIED
from characters.rules import MAX_SCORE
from core.files import MAX_FAULTS
from core.text import fold
from sessions.models import mission
from sessions.moves.preparation import USUAL_SCORE
from sessions.moves.recruits import MAX_AT_ONCE
from sessions.rules.pool import MAX_DICE
from story.models import dossier, scene

# Of each kind.
MAX_THINGS = 200

Notes = Annotated[str, Field(max_length=NOTES_LENGTH)]
Reference = Annotated[str, Field(max_length=300)]
Score = Annotated[int, Field(ge=0, le=MAX_SCORE)]
Characteristic = Enum("Characteristic", {key: key for key in CHARACTERISTICS})  # type: ignore[misc]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Thing(Part):
    name: Name
    key: Reference = ""


class Clock(Thing):
    segments: int = Field(default=4, ge=scene.MIN_SEGMENTS, le=scene.MAX_SEGMENTS)
    # Players see it from the start of the mission.
    is_public: bool = False


class Dossier(Thing):
    kind: dossier.Dossier.Kind = dossier.Dossier.Kind.CLUE
    text: str = Field(default="", max_length=dossier.TEXT_LENGTH)
    notes: Notes = ""
    # The name of a picture that comes with the outline.
    picture: Reference = ""


class PowerHolder(Thing):
    power: Power | None = None

    @model_validator(mode="before")
    @classmethod
    def _name_its_power(cls, data: Any) -> Any:
        """A power with no name takes its holder's."""
        if isinstance(data, dict) and isinstance(data.get("power"), dict):
            return data | {"power": {"name": data.get("name")} | data["power"]}
        return data


class Item(PowerHolder):
    weight: int = Field(default=1, ge=0, le=MAX_WEIGHT)
    price: int = Field(default=0, ge=0, le=MAX_GRIFFES)

    @property
    def gear(self) -> Gear:
        return Gear(self.name, self.weight, self.price, self.power)


def _or_just(field: str) -> BeforeValidator:
    """Lets a name stand for a part that has nothing else to say."""
    return BeforeValidator(lambda value: {field: value} if isinstance(value, str) else value)


def _for_all(scores: Any) -> Any:
    return dict.fromkeys(Primary.values, scores) if isinstance(scores, int) else scores


class Npc(PowerHolder):
    # One number for all nine, or some of them by name. A primary stands for its three secondaries.
    scores: Annotated[dict[Characteristic, Score], BeforeValidator(_for_all)] = {}
    family: Family | None = None
    # Its picture, unless it has a portrait. With no emblem, an NPC of one of the six families has a face.
    emblem: Emblem | None = None
    # Left out, it comes from the name.
    face: int | None = Field(default=None, ge=1, le=MAX_FACE)
    gear: list[Annotated[Item, _or_just("name")]] = Field(default=[], max_length=MAX_ITEMS_CARRIED)
    # It is raised to what the gear weighs.
    carry_capacity: int = Field(default=4, ge=0, le=99)
    griffes: int = Field(default=0, ge=0, le=MAX_GRIFFES)
    in_bestiary: bool = False
    description: str = Field(default="", max_length=DESCRIPTION_LENGTH)
    notes: Notes = ""
    portrait: Reference = ""

    @property
    def secondaries(self) -> dict[str, int]:
        scores = {characteristic.value: score for characteristic, score in self.scores.items()}
        return {
            key: scores.get(key, scores.get(primary, USUAL_SCORE))
            for primary, keys in SECONDARIES_OF.items()
            for key in keys
        }


class Fighters(Part):
    npc: Reference
    number: int = Field(default=1, ge=1, le=MAX_AT_ONCE)


class Encounter(Thing):
    cast: list[Annotated[Fighters, _or_just("npc")]] = Field(default=[], max_length=MAX_THINGS)
    # In the NPCs' Pot. Left out, it is the usual number.
    dice: int | None = Field(default=None, ge=0, le=MAX_DICE)


class Scene(Part):
    title: str = Field(default="", max_length=scene.TITLE_LENGTH)
    text: str = Field(default="", max_length=scene.TEXT_LENGTH)
    # Only for a name in the text that does not lead to the right thing by itself, as in {"Guard": "tall guard"}.
    links: dict[Reference, Reference] = {}


class Outline(Part):
    title: str = Field(min_length=1, max_length=mission.TITLE_LENGTH)
    objective: str = Field(default="", max_length=mission.OBJECTIVE_LENGTH)
    briefing: str = Field(default="", max_length=mission.BRIEFING_LENGTH)
    notes: Notes = ""
    # The house names that its rolls are written with, if any.
    secondary_names: dict[Secondary, house.Name] = {}
    scenes: list[Scene] = Field(default=[], max_length=scene.MAX_SCENES)
    clocks: list[Annotated[Clock, _or_just("name")]] = Field(default=[], max_length=scene.MAX_CLOCKS)
    encounters: list[Encounter] = Field(default=[], max_length=MAX_THINGS)
    npcs: list[Annotated[Npc, _or_just("name")]] = Field(default=[], max_length=MAX_THINGS)
    dossiers: list[Dossier] = Field(default=[], max_length=MAX_THINGS)
    loot: list[Annotated[Item, _or_just("name")]] = Field(default=[], max_length=MAX_THINGS)

    @property
    def things(self) -> list[Thing]:
        gear = [item for npc in self.npcs for item in npc.gear]
        return [*self.clocks, *self.encounters, *self.npcs, *self.dossiers, *self.loot, *gear]

    def by_name(self, kind: type[Thing] = Thing) -> dict[str, Thing]:
        """What each folded name or key stands for."""
        things = [thing for thing in reversed(self.things) if isinstance(thing, kind)]
        keyed = {fold(thing.key): thing for thing in things if thing.key}
        return {fold(thing.name): thing for thing in things} | keyed

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        things, npcs = self.by_name(), self.by_name(Npc)
        keys = Counter(fold(thing.key) for thing in self.things if thing.key)
        faults = [_("Several things have the key “%s”.") % key for key, count in keys.items() if count > 1]
        faults += [
            _("The encounter “%(encounter)s” needs “%(name)s”, who is not among the mission's NPCs.")
            % {"encounter": encounter.name, "name": fighters.npc}
            for encounter in self.encounters
            for fighters in encounter.cast
            if fold(fighters.npc) not in npcs
        ]
        faults += [
            _("The scene “%(scene)s” links to “%(name)s”, which the mission does not hold.")
            % {"scene": one.title, "name": reference}
            for one in self.scenes
            for reference in one.links.values()
            if fold(reference) not in things
        ]
        if faults:
            raise ValidationError(faults[:MAX_FAULTS])
        return self
