"""The rows of a table as immutable values. They hold no GM's note, and a template cannot query through them.

They keep their rows' attribute names, so that one template serves for both.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

from django.urls import reverse

from campaigns.models import Seat
from campaigns.powers import Power
from campaigns.words import Difficulty, Family
from characters import faces, health
from characters.models import Character, Item, Status
from characters.rules import Build
from core.prose import without_marks
from sessions.models import Action, Death, Mission, Reinforcement, Session
from sessions.rules.action import Roll
from sessions.rules.pool import Pool


@dataclass(frozen=True)
class Badge:
    """Enough to name a character on a button."""

    pk: int
    name: str
    family: str
    player: str
    status: str
    is_npc: bool
    seat_id: int | None
    portrait_url: str
    drawing: str

    @classmethod
    def of(cls, row: "Character | Badge") -> "Badge":
        return Badge(*(getattr(row, field.name) for field in fields(Badge)))

    def get_family_display(self) -> str:
        return str(Family(self.family).label) if self.family else ""

    def get_status_display(self) -> str:
        return str(Status(self.status).label)


@dataclass(frozen=True)
class Offer:
    """All that is shown of a ready-made character before it is picked, even to a stranger with the invitation."""

    pk: int
    name: str
    family: str
    status: str
    portrait_url: str
    drawing: str
    quirk: str
    grudge: str
    keepsake: str
    build: Build

    @classmethod
    def of(cls, row: Character) -> Self:
        return cls(*(getattr(row, field.name) for field in fields(cls)))

    @property
    def power(self) -> Power:
        return self.build.house.power_of(self.family)

    def get_family_display(self) -> str:
        return str(Family(self.family).label)


@dataclass(frozen=True)
class ItemValue:
    pk: int
    name: str
    weight: int
    price: int
    resale_price: int
    carrier_id: int | None
    token: str
    power: Power | None
    uses: int | None

    @classmethod
    def of(cls, row: Item) -> Self:
        return cls(
            row.pk, row.name, row.weight, row.price, row.resale_price, row.carrier_id, row.token, row.power, row.uses
        )


@dataclass(frozen=True)
class Sheet(Badge):
    slug: str
    token: str
    rank: str
    description: str
    quirk: str
    grudge: str
    keepsake: str
    build: Build
    physical_health: int
    social_health: int
    carry_capacity: int
    griffes: int
    points_to_spend: int
    # An NPC's. A family's power is looked up when it is shown, in the reader's language.
    own_power: Power | None
    uses: int | None
    items: tuple[ItemValue, ...]

    @classmethod
    def read(cls, row: Character, items: Sequence[Item]) -> Self:
        return cls(
            **vars(Badge.of(row)),
            slug=row.campaign.slug,
            token=row.token,
            rank=row.rank,
            description=row.description,
            quirk=row.quirk,
            grudge=row.grudge,
            keepsake=row.keepsake,
            build=row.build,
            physical_health=row.physical_health,
            social_health=row.social_health,
            carry_capacity=row.carry_capacity,
            griffes=row.griffes,
            points_to_spend=row.points_to_spend,
            own_power=row.power if row.effect else None,
            uses=row.uses,
            items=tuple(map(ItemValue.of, items)),
        )

    @cached_property
    def badge(self) -> Badge:
        return Badge.of(self)

    @cached_property
    def tracks(self) -> tuple[health.Track, health.Track]:
        return health.tracks(self.build, self.physical_health, self.social_health)

    @property
    def power(self) -> Power | None:
        return self.own_power or (self.build.house.power_of(self.family) if self.family else None)

    @property
    def shows_a_face(self) -> bool:
        return not self.portrait_url and self.drawing not in faces.EMBLEMS

    @property
    def max_physical_health(self) -> int:
        return self.build.max_physical_health

    @property
    def load(self) -> int:
        return sum(item.weight for item in self.items)

    @property
    def is_dead(self) -> bool:
        return self.status == Status.DEAD

    @property
    def is_alive(self) -> bool:
        return not self.is_dead

    def get_absolute_url(self) -> str:
        return reverse("play:sheet", args=[self.slug, self.pk])


@dataclass(frozen=True)
class MissionValue:
    pk: int
    title: str
    objective: str
    has_briefing: bool
    status: str

    @classmethod
    def of(cls, row: Mission) -> Self:
        return cls(row.pk, row.title, without_marks(row.objective), bool(row.briefing), row.status)

    @property
    def is_running(self) -> bool:
        return self.status == Mission.Status.RUNNING

    def get_status_display(self) -> str:
        return str(Mission.Status(self.status).label)


@dataclass(frozen=True)
class SessionValue:
    pk: int
    number: int
    is_open: bool

    @classmethod
    def of(cls, row: Session) -> Self:
        return cls(row.pk, row.number, row.is_open)

    def __str__(self) -> str:
        return str(Session(number=self.number))


@dataclass(frozen=True)
class EncounterValue:
    pk: int
    name: str
    rounds: int
    pool: Pool


@dataclass(frozen=True)
class ActionValue:
    pk: int
    step: int
    is_open: bool
    is_declaring: bool
    is_rolled: bool
    has_powers_played: bool
    encounter_id: int | None
    description: str
    characteristic: str
    npc_characteristic: str
    difficulty: str
    picked_participants: bool
    picked_npcs: bool
    allow_loners: bool
    roll: Roll
    first_roll: Roll

    @classmethod
    def of(cls, row: Action) -> Self:
        same = {field.name: getattr(row, field.name) for field in fields(cls) if field.name != "has_powers_played"}
        return cls(**same, has_powers_played=bool(row.spent))

    def get_difficulty_display(self) -> str:
        return str(Difficulty(self.difficulty).label)


@dataclass(frozen=True)
class RequestValue:
    pk: int
    number: int
    status: str


@dataclass(frozen=True)
class DeathValue:
    pk: int
    character: Badge
    mission_id: int | None
    cause: str
    epitaph: str
    latest_request: RequestValue | None
    asker_id: int | None

    @classmethod
    def read(cls, row: Death, request: Reinforcement | None) -> Self:
        latest = RequestValue(request.pk, request.number, request.status) if request else None
        return cls(row.pk, Badge.of(row.character), row.mission_id, row.cause, row.epitaph, latest, row.asker_id)

    @property
    def needs_a_signal(self) -> bool:
        return not self.latest_request or self.latest_request.status == Reinforcement.Status.REFUSED

    def __str__(self) -> str:
        return self.character.name


@dataclass(frozen=True)
class Named:
    """Any row of which a page needs only the name."""

    pk: int
    name: str


@dataclass(frozen=True)
class SeatValue(Named):
    return_token: str
    dismissed: tuple[int, ...]

    @classmethod
    def of(cls, row: Seat) -> Self:
        return cls(row.pk, row.name, row.return_token, tuple(row.dismissed))

    @property
    def return_path(self) -> str:
        return Seat(return_token=self.return_token).return_path
