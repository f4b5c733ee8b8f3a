"""Reading the log. Pages and exports get entries as `LogLine`s, from which players' are made in one place."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, TextField, Value
from django.db.models.functions import Cast, Coalesce
from django.utils.translation import gettext as _

from campaigns.access import Viewer
from campaigns.models import Campaign
from core.prose import Linked
from sessions.engine.facts import Facts, kinds
from sessions.models import Entry
from sessions.models.log import UNDO, EntryQuerySet, seats_in

# Those of a hundred tables in play.
RECENT_LINES_KEPT = 4096


@dataclass(frozen=True)
class LogLine:
    pk: int
    sequence: int
    time: datetime
    facts: Facts
    undone: bool
    secret: bool
    # It is secret, but some seats have it too. Players are not told which.
    is_confided: bool
    seat_ids: tuple[int, ...]
    # The name of the GM's account or of the player's seat.
    author: str
    mission_id: int | None
    session_id: int | None
    action_id: int | None
    in_combat: bool
    # For a star or a comment: the sequence number of the entry that it is about.
    target: int | None
    # Its stars and comments, where a reader has looked them up.
    annotations: tuple["LogLine", ...] = ()
    # A note's text with its links, where a reader has looked them up.
    linked: Linked | None = None

    def __hash__(self) -> int:
        # Every push looks its regions up, and the facts would be long to go through.
        return hash((self.pk, self.author))

    @property
    def kind(self) -> str:
        return self.facts.kind

    @property
    def words(self) -> Linked:
        """Those of a note or a comment."""
        return self.linked or Linked(getattr(self.facts, "text", ""))

    @property
    def can_be_undone(self) -> bool:
        return self.kind != UNDO and not self.undone

    @property
    def star(self) -> "LogLine | None":
        return next((one for one in self.annotations if one.kind == "star"), None)

    @property
    def secrecy(self) -> str:
        """Its label, if it is not for everybody."""
        if not self.secret:
            return ""
        return _("In confidence") if self.is_confided else _("GM only")

    def is_for(self, viewer: Viewer) -> bool:
        return viewer.is_gm or not self.secret or bool(viewer.seat and viewer.seat.pk in self.seat_ids)

    @cached_property
    def unsigned(self) -> "LogLine":
        """Without who wrote it, and for whom."""
        return replace(self, author="", seat_ids=()) if self.author or self.seat_ids else self

    @cached_property
    def for_players(self) -> "LogLine":
        facts = (self.facts.without_prose() if self.undone else self.facts).for_players()
        return self.unsigned if facts is self.facts else replace(self.unsigned, facts=facts)


def read_whole(entries: EntryQuerySet) -> list[LogLine]:
    """With their secrets, for a caller that goes on to `seen_by`."""
    return list(map(_line, columns_of(entries)))


def columns_of(entries: EntryQuerySet) -> "QuerySet[Entry, tuple[Any, ...]]":
    """All that a line is made of. The JSON is left as text, so that a row can be a key."""
    return entries.values_list(
        *("pk", "sequence", "time", "secret", "mission_id", "session_id", "action_id", "target"),
        Coalesce("by_user__username", "by_seat__name", Value("")),
        *("kind", Cast("facts", TextField()), Cast("identities", TextField())),
        *("confided_to", "reversal", "action__encounter"),
    )


def _line(row: tuple[Any, ...]) -> LogLine:
    *same, kind, facts, identities, confided_to, reversal, encounter = row
    names = ("pk", "sequence", "time", "secret", "mission_id", "session_id", "action_id", "target", "author")
    return LogLine(
        facts=Facts.read(kind, json.loads(facts), json.loads(identities)),
        undone=reversal is not None,
        is_confided=bool(confided_to),
        seat_ids=seats_in(confided_to),
        in_combat=encounter is not None,
        **dict(zip(names, same, strict=True)),
    )


# For the few that every push reads again. A row that has changed in any way is another key.
recent_line = lru_cache(RECENT_LINES_KEPT)(_line)


def annotated(campaign: Campaign, lines: Sequence[LogLine]) -> list[LogLine]:
    """Whole lines, with their stars and comments."""
    numbers = [line.sequence for line in lines] or [0]
    marks = Entry.objects.filter(campaign=campaign, target__range=(min(numbers), max(numbers))).in_force()
    on = defaultdict(list)
    for mark in read_whole(marks.order_by("target", "sequence")):
        on[mark.target].append(mark)
    return [replace(line, annotations=tuple(on[line.sequence])) if line.sequence in on else line for line in lines]


def seen_by(viewer: Viewer, lines: Iterable[LogLine]) -> list[LogLine]:
    if viewer.is_gm:
        return list(lines)
    seen = [line.for_players for line in lines if line.is_for(viewer)]
    return [
        replace(one, annotations=tuple(seen_by(viewer, one.annotations))) if one.annotations else one for one in seen
    ]


def read(viewer: Viewer, entries: EntryQuerySet) -> list[LogLine]:
    return seen_by(viewer, read_whole(entries))


def without_told_steps(entries: EntryQuerySet) -> EntryQuerySet:
    """Leaves out the steps of an action once a later entry tells the whole of it."""
    closing = Entry.objects.filter(action=OuterRef("action"), kind__in=kinds(lambda facts: facts.closes_action))
    return entries.filter(~Q(kind__in=kinds(lambda facts: facts.is_step)) | ~Exists(closing))
