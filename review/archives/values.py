import enum
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from campaigns.words import Family
from story.mentions import Text
from story.models import Dossier


class Episode(NamedTuple):
    """A mission, as everybody may know it."""

    pk: int
    number: int
    title: str


class How(enum.StrEnum):
    SHOWN = "shown"
    FOUGHT = "fought"
    FELL = "fell"
    FLED = "fled"
    CLOSED = "closed"


@dataclass(frozen=True)
class Meeting:
    """An entry in force in which the squad had to do with something."""

    sequence: int
    how: How
    # None in the Realms.
    mission: Episode | None
    # Scenes are counted as they began, from 1, as in `review.scenes.chapters`. It is 0 before the first.
    scene_number: int
    # Empty for players.
    scene_title: str
    # The name of the fight, if it has one.
    fight: str = ""
    # Only some seats were there, or none.
    is_secret: bool = False

    @property
    def scene(self) -> str:
        return self.scene_title or (_("Scene %s") % self.scene_number if self.scene_number else "")


@dataclass(frozen=True)
class Record:
    """A person, a place, a clue or a thread, with only what its viewer may see.

    A person is a dossier, some NPCs, or both: NPCs are filed with the dossier of their name, and extras with their
    original. For a player, `dossier_id` and `picture_id` serve to find rows, and must never be printed.
    """

    # Fit for an address, an anchor or a file's name.
    key: str
    url: str
    # One of `Dossier.Kind`.
    kind: str
    name: str
    # Markdown, as it was typed: a label may hide a name that is not for this viewer. See `written`.
    text: str = ""
    dossier_id: int | None = None
    npc_ids: tuple[int, ...] = ()
    # The dossier's picture.
    picture_id: int | None = None
    picture_url: str = ""
    # The first NPC's. With `portrait_url` and `drawing`, a record can be given to the tag `face`.
    family: str = ""
    portrait_id: int | None = None
    portrait_url: str = ""
    drawing: str = ""
    # Oldest first. A GM also gets records that have none.
    meetings: tuple[Meeting, ...] = ()
    # Only a thread is ever closed.
    is_closed: bool = False
    # Every one of its NPCs has fallen.
    is_dead: bool = False
    # Whether all the players know of it.
    is_public: bool = False
    # The rest is empty for players.
    seat_ids: tuple[int, ...] = ()
    gm_notes: str = ""

    @property
    def is_open(self) -> bool:
        return self.kind == Dossier.Kind.THREAD and not self.is_closed

    @property
    def is_confided(self) -> bool:
        """Some seats know of it, but not all."""
        return not self.is_public and bool(self.seat_ids or (not self.dossier_id and self.meetings))

    @property
    def written(self) -> Text:
        """For a `story.mentions.Directory`, which gives it today's names and takes out those that are hidden."""
        return Text(f"dossier-{self.dossier_id}.text", self.text)

    @property
    def was_fought(self) -> bool:
        return any(one.how == How.FOUGHT for one in self.meetings)

    @property
    def has_got_away(self) -> bool:
        """It fled from its last fight."""
        fought = max((met.sequence for met in self.meetings if met.how == How.FOUGHT), default=0)
        return not self.is_dead and any(met.how == How.FLED and met.sequence > fought for met in self.meetings)

    @property
    def missions(self) -> list[Episode]:
        """Those in which it was met, each once."""
        return list(dict.fromkeys(one.mission for one in self.meetings if one.mission))

    def get_family_display(self) -> str:
        return str(Family(self.family).label) if self.family else ""

    def get_kind_display(self) -> str:
        return str(Dossier.Kind(self.kind).label)
