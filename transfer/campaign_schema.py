"""The campaign file, field by field. A column is exported only if it is written here, under its lasting name.

To change the format, raise `version` and add a step to `campaign_upgrades`. A new field with a default needs no step.
"""

import functools
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Any, ClassVar, Literal, Self, get_args, get_origin

from django.db.models import Model
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, StrictBool, model_validator

from campaigns.house import HouseRules
from campaigns.models import Campaign, Seat
from characters import faces
from characters.models import Character, Item, Portrait
from core.columns import columns_of
from sessions.models import Action, Death, Encounter, Entry, Mission, Plan, Reinforcement, Session
from story.models import Clock, Dossier, Notebook, Picture, Pin, Scene, Showing, Whisper
from story.models.dossier import new_reference
from transfer import references
from transfer.references import Rewrite


@dataclass(frozen=True)
class Ids:
    """Marks a field that holds ids, with the way to renumber them."""

    rewrite: Rewrite


def id_of(model: type[Model]) -> Ids:
    return Ids(lambda pk, new_id: new_id(model._meta.label_lower, pk))


Whole = Annotated[int, Field(strict=True, ge=0, lt=2**31)]
Time = Annotated[AwareDatetime, Field(gt=datetime(1970, 1, 2, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC))]
# In base 64.
Jpeg = str


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    model: ClassVar[type[Model]]
    # The lookup that leads from the model to its campaign.
    campaign_path: ClassVar[str] = "campaign"
    # The model's other columns: secrets, and what an import works out again. A test fails on one that is in neither.
    left_out: ClassVar[tuple[str, ...]] = ()


class CampaignRecord(Record):
    model = Campaign
    left_out = (
        "id",
        "owner_id",
        "invitation_token",
        "screen_token",
        "creation_key",
        "search_version",
        "is_paused",
        "is_hidden",
        "has_lost_discord",
        "shown_invitation",
    )

    name: str
    slug: str
    house_settings: HouseRules
    gm_notes: str
    players_see_odds: StrictBool = False
    in_realms: StrictBool = True
    is_archived: StrictBool = False
    is_door_closed: StrictBool = False


class SeatRecord(Record):
    model = Seat
    left_out = ("campaign_id", "key", "return_token", "creation_key", "dismissed")

    id: Whole
    name: str
    is_removed: StrictBool = False


class PortraitRecord(Record):
    model = Portrait
    left_out = ("campaign_id",)

    id: Whole
    jpeg: Jpeg


class VoidableRecord(Record):
    id: Whole
    void: StrictBool = False


class PowerHolderRecord(VoidableRecord):
    left_out = ("campaign_id",)

    name: str
    effect: str
    amount: Whole = 1
    reach: str = "own"
    power_text: str
    max_uses: Whole | None = 3
    uses_spent: Whole = 0


class CharacterRecord(PowerHolderRecord):
    model = Character

    is_npc: StrictBool = False
    status: str = "squad"
    family: str
    player: str
    description: str
    quirk: str = ""
    grudge: str = ""
    keepsake: str = ""
    face: Whole = 0
    emblem: str = ""
    is_offered: StrictBool = False
    seat_id: Annotated[Whole | None, id_of(Seat)] = None
    gm_notes: str
    rank: str
    portrait_id: Annotated[Whole | None, id_of(Portrait)] = None
    in_bestiary: StrictBool = False
    power_name: str
    strength: Whole
    agility: Whole
    endurance: Whole
    knowledge: Whole
    perception: Whole
    cunning: Whole
    charisma: Whole
    patter: Whole
    intimidation: Whole
    awarded_points: Whole = 0
    physical_health: Whole
    social_health: Whole
    carry_capacity: Whole = 4
    griffes: Whole = 0

    @model_validator(mode="after")
    def _give_a_face(self) -> Self:
        self.face = self.face or faces.of_name(self.name)
        return self


class ItemRecord(PowerHolderRecord):
    model = Item

    carrier_id: Annotated[Whole | None, id_of(Character)] = None
    weight: Whole = 1
    price: Whole = 0
    is_hidden: StrictBool = False


class MissionRecord(VoidableRecord):
    model = Mission
    left_out = ("campaign_id",)

    number: Whole
    title: str
    objective: str
    status: str = "running"
    briefing: str
    gm_notes: str
    squad_size: Whole
    has_unlogged_work: StrictBool = False
    pot: Whole
    cemetery: Whole = 0


class InMissionRecord(VoidableRecord):
    campaign_path = "mission__campaign"

    mission_id: Annotated[Whole, id_of(Mission)]


class PlanRecord(InMissionRecord):
    model = Plan

    name: str
    cast: Annotated[list[tuple[Whole, Whole]], Ids(references.in_cast)]
    dice: Whole | None = None


class SessionRecord(InMissionRecord):
    model = Session
    left_out = ("recap_slide",)

    number: Whole
    opened_at: Time
    is_open: StrictBool = True
    gm_notes: str
    recap: str = ""


class EncounterRecord(InMissionRecord):
    model = Encounter

    name: str
    rounds: Whole = 0
    is_running: StrictBool = True
    pot: Whole
    cemetery: Whole = 0


class ActionRecord(InMissionRecord):
    model = Action

    encounter_id: Annotated[Whole | None, id_of(Encounter)] = None
    status: str = "open"
    description: str
    characteristic: str
    npc_characteristic: str
    difficulty: str
    is_declaring: StrictBool = False
    picked_participants: StrictBool = False
    picked_npcs: StrictBool = False
    allow_loners: StrictBool = False
    thrown: Annotated[dict[str, Any], Ids(references.in_roll)] = {}
    current: Annotated[dict[str, Any], Ids(references.in_roll)]
    spent: Annotated[list[str], Ids(references.in_tokens)] = []
    step: Whole


class DeathRecord(VoidableRecord):
    model = Death
    campaign_path = "character__campaign"

    character_id: Annotated[Whole, id_of(Character)]
    mission_id: Annotated[Whole | None, id_of(Mission)] = None
    cause: str
    epitaph: str
    asker_id: Annotated[Whole | None, id_of(Character)] = None


class ReinforcementRecord(InMissionRecord):
    model = Reinforcement

    death_id: Annotated[Whole, id_of(Death)]
    number: Whole
    status: str = "pending"
    newcomer_id: Annotated[Whole | None, id_of(Character)] = None


SeatList = Annotated[str, Ids(references.in_seat_list)]


class PictureRecord(Record):
    model = Picture
    left_out = ("campaign_id",)

    id: Whole
    jpeg: Jpeg
    digest: Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
    width: Whole
    height: Whole


class DossierRecord(VoidableRecord):
    model = Dossier
    left_out = ("campaign_id", "creation_key", "folded_name")

    reference: Annotated[str, Field(pattern=r"^[0-9a-f]{12}$", default_factory=new_reference)]
    kind: str
    name: str
    text: str
    picture_id: Annotated[Whole | None, id_of(Picture)] = None
    gm_notes: str
    is_public: StrictBool = False
    confided_to: SeatList = ""
    closed_at: Whole | None = None
    has_unlogged_work: StrictBool = False


class ClockRecord(InMissionRecord):
    model = Clock
    left_out = ("creation_key",)

    name: str
    segments: Whole
    filled: Whole = 0
    is_public: StrictBool = False


class SceneRecord(InMissionRecord):
    model = Scene
    left_out = ("creation_key",)

    position: Whole
    title: str
    text: str
    links: Annotated[dict[str, str], Ids(references.in_links)] = {}
    entered_at: list[Whole] = []


class ShowingRecord(VoidableRecord):
    model = Showing
    left_out = ("campaign_id",)

    mission_id: Annotated[Whole | None, id_of(Mission)] = None
    sequence: Whole
    text: str
    dossier_id: Annotated[Whole | None, id_of(Dossier)] = None
    npc_id: Annotated[Whole | None, id_of(Character)] = None
    confided_to: SeatList = ""
    is_taken_down: StrictBool = False


class WhisperRecord(VoidableRecord):
    model = Whisper
    left_out = ("campaign_id",)

    seat_id: Annotated[Whole, id_of(Seat)]
    text: str
    from_gm: StrictBool = False
    is_read: StrictBool = False


class NotebookRecord(Record):
    model = Notebook
    left_out = ("campaign_id", "void")

    id: Whole
    seat_id: Annotated[Whole, id_of(Seat)]
    text: str
    is_shared: StrictBool = False


class PinRecord(VoidableRecord):
    model = Pin
    left_out = ("campaign_id",)

    source: Annotated[str, Ids(references.in_source)]
    meanings: Annotated[dict[str, list[str]], Ids(references.in_meanings)]


def _in_changes(changes: list[Any], new_id: references.NewId) -> list[Any]:
    return [
        [label, new_id(label, pk), column, *(renumbered(RECORDS[label], column, value, new_id) for value in values)]
        for label, pk, column, *values in changes
    ]


class EntryRecord(Record):
    model = Entry
    left_out = ("campaign_id", "key", "search_text", "players_search_text", "by_user_id")

    id: Whole
    sequence: Whole
    time: Time
    kind: str
    secret: StrictBool = False
    confided_to: SeatList = ""
    facts: dict[str, Any]
    identities: Annotated[dict[str, tuple[Whole, StrictBool]], Ids(references.in_identities)]
    by_seat_id: Annotated[Whole | None, id_of(Seat)] = None
    mission_id: Annotated[Whole | None, id_of(Mission)] = None
    session_id: Annotated[Whole | None, id_of(Session)] = None
    action_id: Annotated[Whole | None, id_of(Action)] = None
    target: Whole | None = None
    changes: Annotated[list[tuple[str, int, str, Any, Any]], Ids(_in_changes)]
    writes: Annotated[list[str], Ids(references.in_aspects)]
    reads: Annotated[list[str], Ids(references.in_aspects)]
    # Not columns: the characters that it is filed under, and the entry that undid it.
    characters: list[int]
    undone_by: int | None


class CampaignFile(BaseModel):
    """The lists are in an order in which their rows can be created. Each is numbered from 1."""

    model_config = ConfigDict(defer_build=True)

    format: str = "trash-jdr campaign"
    version: Literal[2] = 2
    campaign: CampaignRecord
    seats: list[SeatRecord]
    portraits: list[PortraitRecord]
    characters: list[CharacterRecord]
    items: list[ItemRecord]
    missions: list[MissionRecord]
    plans: list[PlanRecord]
    sessions: list[SessionRecord]
    encounters: list[EncounterRecord]
    actions: list[ActionRecord]
    deaths: list[DeathRecord]
    reinforcements: list[ReinforcementRecord]
    pictures: list[PictureRecord] = []
    dossiers: list[DossierRecord] = []
    clocks: list[ClockRecord] = []
    scenes: list[SceneRecord] = []
    showings: list[ShowingRecord] = []
    whispers: list[WhisperRecord] = []
    notebooks: list[NotebookRecord] = []
    pins: list[PinRecord] = []
    entries: list[EntryRecord]


LISTS: dict[str, type[Record]] = {
    name: get_args(field.annotation)[0]
    for name, field in CampaignFile.model_fields.items()
    if get_origin(field.annotation) is list
}
RECORDS = {record.model._meta.label_lower: record for record in LISTS.values()}
RECORDS[Campaign._meta.label_lower] = CampaignRecord


@functools.cache
def columns(record: type[Record]) -> dict[str, Any]:
    """The model's field for each of the record's."""
    return {name: field for name, field in columns_of(record.model).items() if name in record.model_fields}


def renumbered(record: type[Record], name: str, value: Any, new_id: references.NewId) -> Any:
    marks = [mark for mark in record.model_fields[name].metadata if isinstance(mark, Ids)]
    return marks[0].rewrite(value, new_id) if marks and value else value
