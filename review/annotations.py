"""A star or a comment belongs with the entry that it is about, whenever it was typed, until it is withdrawn."""

from collections.abc import Sequence
from dataclasses import replace

from django.db.models import Exists, OuterRef, Q

from campaigns.models import Campaign
from sessions.engine.lines import LogLine
from sessions.models import Entry
from sessions.models.log import UNDO, EntryQuerySet

ATTACHED = Q(target__isnull=False, reversal__isnull=True)


def is_attached(line: LogLine) -> bool:
    return line.target is not None and not line.undone


def attached_to(entries: EntryQuerySet) -> Q:
    return ATTACHED & Q(Exists(entries.filter(sequence=OuterRef("target"))))


def cited_by(entries: EntryQuerySet) -> Q:
    """The entries whose numbers these give."""
    marks = entries.filter(target__isnull=False).values_list("target", flat=True)
    undos = entries.filter(kind=UNDO, facts__target__has_key="target").values_list("facts__target__target", flat=True)
    return Q(sequence__in={*marks, *undos})


def refiled(campaign: Campaign, lines: Sequence[LogLine]) -> list[LogLine]:
    """Each attached one takes the mission and the session of its entry."""
    targets = Entry.objects.filter(campaign=campaign, sequence__in=[one.target for one in lines if is_attached(one)])
    places = {number: place for number, *place in targets.values_list("sequence", "mission", "session")}

    def refile(line: LogLine) -> LogLine:
        mission, session = places.get(line.target or 0, (line.mission_id, line.session_id))
        return replace(line, mission_id=mission, session_id=session)

    return [refile(line) if is_attached(line) else line for line in lines]
