"""A chronicle holds only what its readers may know. What is `Linked` is Markdown, whose names lead to anchors."""

import enum
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.utils.text import Truncator

from core import quoting
from core.prose import Linked, as_line, without_marks
from sessions.models import Mission
from story.models import Dossier

# The kind of a player's character, beside those of the dossiers.
MEMBER = "member"
NO_TEXT = Linked("")


class Image(NamedTuple):
    """A dossier's picture, an uploaded portrait, or a drawn face. The ids find rows, and are never printed."""

    url: str = ""
    picture_id: int | None = None
    portrait_id: int | None = None
    drawing: str = ""


@dataclass(frozen=True, eq=False)
class Subject:
    """Somebody or something that has an entry of its own. Namesakes are not equal."""

    anchor: str
    kind: str
    name: str
    # A family, a player, a rank…
    caption: str = ""
    text: Linked = NO_TEXT
    face: Image | None = None
    picture: Image | None = None
    # Labels with their words.
    details: tuple[tuple[str, str], ...] = ()
    # What became of it, in a word or two.
    fate: str = ""
    is_dead: bool = False
    is_closed: bool = False
    has_got_away: bool = False
    secrecy: str = ""
    gm_notes: Linked = NO_TEXT

    @property
    def first_words(self) -> str:
        return quoting.opening(as_line(without_marks(self.text.text)))


class Sort(enum.StrEnum):
    PASSAGE = "passage"
    NOTE = "note"
    HANDOUT = "handout"
    MEETING = "meeting"
    ROLL = "roll"
    FIGHT = "fight"
    DEATH = "death"
    ARRIVAL = "arrival"
    SESSION = "session"
    EVENT = "event"


class Comment(NamedTuple):
    text: Linked
    secrecy: str


@dataclass(frozen=True)
class Beat:
    """One thing that happened: an entry of the log, or a few that go together."""

    anchor: str
    sort: Sort
    title: str = ""
    sentence: str = ""
    text: Linked = NO_TEXT
    subjects: tuple[Subject, ...] = ()
    # For a meeting: it is the first, and their dossiers say who they are.
    is_an_introduction: bool = False
    # For a roll.
    success: bool = False
    # The segments that are filled, and all of them.
    clock: tuple[int, int] | None = None
    is_starred: bool = False
    comments: tuple[Comment, ...] = ()
    secrecy: str = ""

    @property
    def gist(self) -> str:
        names = [subject.name for subject in self.subjects]
        if self.sort == Sort.DEATH:
            return " ".join(["†", *names])
        return Truncator(self.title or self.sentence or as_line(self.text.text) or ", ".join(names)).chars(160)


@dataclass(frozen=True, eq=False)
class Section:
    """A scene or, where there is none, a session or a stay in the Realms."""

    anchor: str
    # Ours, such as "Scene 2". No other section of its chapter has it.
    heading: str
    # The GM's, if it is given away.
    title: str
    beats: tuple[Beat, ...]


class Recap(NamedTuple):
    heading: str
    text: Linked
    is_in_the_gms_words: bool


@dataclass(frozen=True, eq=False)
class Chapter:
    anchor: str
    number: int
    title: str
    status: str
    outcome: str
    began: datetime
    ended: datetime
    objective: Linked
    briefing: Linked
    squad: tuple[Subject, ...]
    sections: tuple[Section, ...]
    recaps: tuple[Recap, ...]
    rolls: int
    successes: int
    # Each with its label.
    turning_points: tuple[tuple[str, Beat], ...]
    # The title, who won it, and why.
    awards: tuple[tuple[str, str, str], ...]
    chart: dict[str, Any] | None

    def placed(self) -> "list[tuple[Beat, Place]]":
        return [(beat, Place(self, section, beat.anchor)) for section in self.sections for beat in section.beats]

    @property
    def starred(self) -> "list[tuple[Beat, Place]]":
        """Beside the turning points."""
        told = {beat.anchor for _label, beat in self.turning_points}
        return [(beat, place) for beat, place in self.placed() if beat.is_starred and beat.anchor not in told]


class Place(NamedTuple):
    chapter: Chapter
    # None for the mission's orders.
    section: Section | None
    anchor: str


class Quotation(NamedTuple):
    words: str
    place: Place
    # It was read just before they were shown, and need not name them.
    is_an_introduction: bool = False


@dataclass(frozen=True)
class Article:
    """A subject, with what the story says of it."""

    subject: Subject
    # Where it was shown, fought or, for a member, served.
    places: tuple[Place, ...]
    # For each mission, where it was first met or else first named.
    references: tuple[Place, ...]
    quotations: tuple[Quotation, ...]


class Grave(NamedTuple):
    subject: Subject
    cause: str
    epitaph: str
    service: str
    # None for a death that is in no chapter.
    place: Place | None
    successor: Subject | None


@dataclass(frozen=True)
class Chronicle:
    title: str
    is_for_gm: bool
    players: tuple[str, ...]
    chapters: tuple[Chapter, ...]
    # The members as they enlisted, then the rest by name.
    articles: tuple[Article, ...]
    graves: tuple[Grave, ...]

    def handouts(self) -> set[Subject]:
        """Those whose text and picture are in a scene."""
        told = (beat for chapter in self.chapters for beat, _place in chapter.placed())
        return {beat.subjects[0] for beat in told if beat.sort == Sort.HANDOUT}

    def of_kind(self, *kinds: str) -> list[Article]:
        return [article for article in self.articles if article.subject.kind in kinds]

    @property
    def members(self) -> list[Article]:
        return self.of_kind(MEMBER)

    @property
    def people(self) -> list[Article]:
        return self.of_kind(Dossier.Kind.PERSON)

    @property
    def open_threads(self) -> list[Article]:
        return [one for one in self.of_kind(Dossier.Kind.THREAD) if not one.subject.is_closed]

    @property
    def closed_threads(self) -> list[Article]:
        return [one for one in self.of_kind(Dossier.Kind.THREAD) if one.subject.is_closed]

    @property
    def at_large(self) -> list[Article]:
        return [one for one in self.people if one.subject.has_got_away]

    @property
    def running(self) -> Chapter | None:
        return next((chapter for chapter in self.chapters if chapter.status == Mission.Status.RUNNING), None)

    @property
    def began(self) -> datetime:
        return self.chapters[0].began

    @property
    def ended(self) -> datetime:
        return self.chapters[-1].ended
