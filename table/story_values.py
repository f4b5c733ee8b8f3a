"""The story's rows as immutable values, for whoever may see them. The GM's scenario is in `table.scenario`."""

from dataclasses import dataclass
from typing import Self

from core.prose import Linked
from story.mentions import Text
from story.models import Clock, Dossier, Picture, Showing, Whisper
from table.values import Badge


@dataclass(frozen=True)
class PictureValue:
    digest: str
    width: int
    height: int

    @classmethod
    def of(cls, row: Picture) -> Self:
        return cls(row.digest, row.width, row.height)


@dataclass(frozen=True)
class Handout:
    """A dossier as those who know of it see it."""

    kind: str
    name: str
    written: Text
    picture: PictureValue | None
    # Its text for one viewer, which `table.secrets` gives it.
    text: Linked | None = None

    @classmethod
    def of(cls, row: Dossier) -> Self:
        return cls(row.kind, row.name, Text.of(row, "text"), PictureValue.of(row.picture) if row.picture else None)

    def get_kind_display(self) -> str:
        return str(Dossier.Kind(self.kind).label)


@dataclass(frozen=True)
class Shown:
    """A passage, a dossier or an NPC."""

    sequence: int
    text: str
    dossier: Handout | None
    npc: Badge | None
    # None at all if it is for everybody. A player is told only of their own.
    seat_ids: tuple[int, ...]

    @classmethod
    def of(cls, row: Showing) -> Self:
        dossier, npc = Handout.of(row.dossier) if row.dossier else None, Badge.of(row.npc) if row.npc else None
        return cls(row.sequence, row.text, dossier, npc, row.seat_ids)

    def repeats(self, other: "Shown") -> bool:
        is_the_same = (self.text, self.dossier, self.npc) == (other.text, other.dossier, other.npc)
        return is_the_same and self.sequence > other.sequence


@dataclass(frozen=True)
class ClockValue:
    # 0 for players, whom an id would tell that there are others.
    pk: int
    name: str
    now: int
    segments: int
    is_public: bool

    @classmethod
    def of(cls, row: Clock) -> Self:
        return cls(row.pk, row.name, row.now, row.segments, row.is_public)


@dataclass(frozen=True)
class WhisperValue:
    seat_id: int
    text: str
    from_gm: bool

    @classmethod
    def of(cls, row: Whisper) -> Self:
        return cls(row.seat_id, row.text, row.from_gm)
