"""The log under its scenes. An entry belongs to the last scene of its mission before it that is not undone."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from campaigns.access import Viewer
from review.story import facts_of, fallen
from sessions.engine import lines
from sessions.engine.facts import Who
from sessions.engine.lines import LogLine
from sessions.models import Entry
from sessions.moves.actions import Settled
from story.models import Scene
from story.moves.scenes import SceneEntered


def is_heading(line: LogLine) -> bool:
    return isinstance(line.facts, SceneEntered) and not line.undone


def title_of(heading: LogLine | None) -> str:
    """Empty for players, who are not told."""
    return heading.facts.title if heading and isinstance(heading.facts, SceneEntered) else ""


def headings_of(viewer: Viewer, shown: Sequence[LogLine]) -> dict[int, LogLine | None]:
    """By each line's number, the entry with which its scene began, even if that is on another page."""
    missions = {line.mission_id for line in shown} - {None}
    # By number, since looking for their kind would go through a whole mission. A shredded scene keeps its heading.
    begun = Scene._base_manager.filter(mission__in=missions).values_list("entered_at", flat=True)
    found = Entry.objects.filter(campaign=viewer.campaign, sequence__in=[at for one in begun for at in one]).reverse()
    latest_first = lines.read(viewer, found)
    return {
        line.sequence: next(
            (one for one in latest_first if one.mission_id == line.mission_id and one.sequence <= line.sequence), None
        )
        for line in shown
    }


@dataclass
class Chapter:
    title: str
    story: list[LogLine] = field(default_factory=list)

    @property
    def rolls(self) -> list[Settled]:
        return facts_of(self.story, Settled)

    @property
    def successes(self) -> int:
        return sum(roll.success for roll in self.rolls)

    @property
    def attempts(self) -> list[Settled]:
        return [roll for roll in self.rolls if roll.description]

    @property
    def fallen(self) -> list[Who]:
        return fallen(self.story)

    @property
    def starred(self) -> list[LogLine]:
        return [line for line in self.story if line.star]


def chapters(story: Sequence[LogLine]) -> list[Chapter]:
    """A mission's entries from its first scene on. Players get numbers for titles."""
    found: list[Chapter] = []
    for line in story:
        if is_heading(line):
            found.append(Chapter(title_of(line) or _("Scene %s") % (len(found) + 1)))
        if found:
            found[-1].story.append(line)
    return found
