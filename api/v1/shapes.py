"""What the API answers. Each field is written out, so that nothing reaches a program unless somebody says so.

They are read from the attributes of values that have already lost the secrets which their viewer may not see.
"""

from enum import Enum
from typing import Annotated, Any

from pydantic import AliasPath, BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema

from campaigns.powers import Effect, Reach
from campaigns.words import CHARACTERISTICS
from characters import faces
from characters.models import Status
from characters.rules import Build
from review.archives import How
from sessions import models
from story.models import Dossier

_GMS = "Only for a GM's token."
_PICTURE = "To be asked for at `pictures/DIGEST`."


def _at(*path: str | int, default: Any = ..., says: str | None = None) -> Any:
    """A field that has another name in the value, or lies deeper. It takes `default` if the path ends early."""
    return Field(default, validation_alias=AliasPath(*path), description=says)  # type: ignore[arg-type]


def _says(description: str) -> Any:
    return Field(description=description)


def _one_of(words: type[Enum]) -> WithJsonSchema:
    """In place rather than by name: several are called Status, and django-ninja would keep only one."""
    return WithJsonSchema({"type": "string", "enum": [word.value for word in words]})


def _scores(build: Build) -> dict[str, int]:
    return {key: build.score(key) for key in CHARACTERISTICS}


class Shape(BaseModel):
    model_config = ConfigDict(from_attributes=True, json_schema_serialization_defaults_required=True)


class Named(Shape):
    id: int = _at("pk")
    name: str


class Power(Shape):
    name: str
    effect: Annotated[str, _one_of(Effect)]
    amount: int
    reach: Annotated[str, _one_of(Reach)]
    uses: int | None = _says("How many it has when full. Null if they are not counted.")
    text: str


class Item(Named):
    weight: int
    price: int
    power: Power | None
    uses: int | None = _says("How many are left.")


class Badge(Named):
    family: str
    status: Annotated[str, _one_of(Status)]
    is_npc: bool
    face: Annotated[str, BeforeValidator(faces.url)] = _at("drawing", says="The path of a picture that needs no token.")


class Sheet(Badge):
    player: str
    rank: str
    description: str
    quirk: str
    grudge: str
    keepsake: str
    scores: Annotated[dict[str, int], BeforeValidator(_scores)] = _at("build", says="Primaries and secondaries.")
    physical_health: int
    max_physical_health: int
    social_health: int
    max_social_health: int = _at("build", "max_social_health")
    carry_capacity: int
    griffes: int
    points_to_spend: int
    power: Power | None
    uses: int | None = _says("How many uses of its power are left.")
    items: list[Item]


class Hand(Shape):
    character: int
    name: str
    dice: int


class Side(Shape):
    hands: list[Hand]
    faces: list[int] = _says("In the order of the hands. 0 is a die that is not rolled yet.")
    modifier: int
    total: int


class Action(Shape):
    """The dice on the table."""

    id: int = _at("pk")
    step: int = _says("A move on the action sends this back, and is refused as stale if it has changed.")
    description: str
    characteristic: str
    difficulty: str
    is_declaring: bool = _says("Players are still saying who takes part.")
    is_rolled: bool
    squad: Side = _at("roll", "squad")
    npcs: Side | None = _at("roll", "npcs")
    threshold: int = _at("roll", "threshold", says="In combat, the NPCs' total.")
    success: bool | None = _at("roll", "success", says="As the dice stand, which means nothing until `is_rolled`.")


class Encounter(Named):
    rounds: int
    pot: int = _at("pool", "pot")
    cemetery: int = _at("pool", "cemetery")


class Request(Shape):
    id: int = _at("pk")
    number: int
    status: Annotated[str, _one_of(models.Reinforcement.Status)]


class Death(Shape):
    id: int = _at("pk")
    character: Badge
    cause: str
    epitaph: str
    request: Request | None = _at("latest_request", says="The latest for a reinforcement.")


class Clock(Shape):
    id: Annotated[int | None, BeforeValidator(lambda pk: pk or None)] = _at("pk", says=_GMS)
    name: str
    now: int
    segments: int
    is_public: bool


class Handout(Shape):
    kind: Annotated[str, _one_of(Dossier.Kind)]
    name: str
    text: str = _at("text", "text")
    picture: str | None = _at("picture", "digest", default=None, says=_PICTURE)


class Shown(Shape):
    """A passage, a dossier or an NPC."""

    sequence: int
    text: str
    dossier: Handout | None
    npc: Badge | None
    seats: list[int] = _at("seat_ids", says="Empty if it is for everybody.")


class Session(Shape):
    id: int = _at("pk")
    number: int
    is_open: bool


class Mission(Shape):
    id: int = _at("pk")
    title: str
    objective: str
    status: Annotated[str, _one_of(models.Mission.Status)]


class Whisper(Shape):
    seat: int = _at("seat_id")
    text: str
    from_gm: bool


class Table(Shape):
    campaign: str = _at("campaign", "name")
    mission: Mission | None = _says("Null in the Realms, where the bowls are empty.")
    session: Session | None
    pot: int = _at("pool", "pot")
    cemetery: int = _at("pool", "cemetery")
    squad: list[Sheet]
    on_leave: list[Sheet] = _at("absent")
    action: Action | None
    encounter: Encounter | None
    opponents: list[Badge]
    deaths: list[Death] = _at("losses", says="Those of the last mission.")
    clocks: list[Clock]
    shown: list[Shown] = _says("What is on the screens, newest first.")
    is_paused: bool
    sequence: int = _at("entries", 0, "sequence", default=0, says="The latest entry's, to be given as `after`.")
    npcs: list[Sheet] = _says(f"The opponents' sheets. {_GMS}")
    seats: list[Named] = _says(_GMS)
    whispers: list[Whisper] = _says(f"Those that are not read yet. {_GMS}")
    scene: Named | None = _at("scenario", "current", says=_GMS)
    to_undo: int | None = _at("to_undo", "sequence", default=None, says=f"The entry that Undo would take. {_GMS}")


class Scene(Shape):
    id: int = _at("pk")
    title: str
    text: str


class Preparation(Shape):
    gm_notes: str
    scenes: list[Scene]
    clocks: list[Clock]
    plans: list[Named]


class MissionFile(Mission):
    number: int = _says("As in the log's entries.")
    briefing: str
    sessions: list[Session]
    preparation: Preparation | None = _says(_GMS)


class Meeting(Shape):
    sequence: int
    how: Annotated[str, _one_of(How)]
    mission: int | None = _at("mission", "number", default=None, says="Its number.")
    scene: int = _at("scene_number", says="Counted as they began. It is 0 before the first.")


class Record(Shape):
    """A person, a place, a clue or a thread."""

    key: str
    kind: Annotated[str, _one_of(Dossier.Kind)]
    name: str
    text: str
    picture: str | None = _says(_PICTURE)
    meetings: list[Meeting]
    is_closed: bool
    is_dead: bool
    is_public: bool
    dossier: int | None = _at("dossier_id", says=_GMS)
    npcs: list[int] = _at("npc_ids", says=_GMS)
    gm_notes: str = _says(_GMS)
