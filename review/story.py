"""What really happened in a mission or a session."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from django.db.models import Q, QuerySet

from campaigns.access import Viewer
from campaigns.models import Campaign
from review.names import Names
from sessions.engine import lines
from sessions.engine.facts import Facts, Who
from sessions.engine.lines import LogLine
from sessions.models import Entry, Mission, Session
from sessions.moves.deaths import Answered, Arrived, Died
from sessions.moves.roster import Joined

F = TypeVar("F", bound=Facts)


def played_missions(viewer: Viewer) -> QuerySet[Mission]:
    return Mission.visible_to(viewer).exclude(status=Mission.Status.DRAFT)


def read_whole(campaign: Campaign, *conditions: Q, **scope: Mission | Session) -> list[LogLine]:
    """The entries in force, oldest first, with their stars, their comments and their secrets."""
    entries = Entry.objects.filter(*conditions, campaign=campaign, target=None, **scope).in_force()
    return lines.annotated(campaign, lines.read_whole(lines.without_told_steps(entries)))


def facts_of(story: Iterable[LogLine], kind: type[F]) -> list[F]:
    return [line.facts for line in story if isinstance(line.facts, kind)]


def holds_a_secret(line: LogLine) -> bool:
    """Itself, or in a comment."""
    return any(one.secret for one in (line, *line.annotations))


def fallen(story: Iterable[LogLine]) -> list[Who]:
    return [death.name for death in facts_of(story, Died)]


def newcomers(story: Iterable[LogLine]) -> list[Who]:
    """Not those who are back from leave."""
    told = (line.facts for line in story)
    return [one.name for one in told if isinstance(one, Arrived) or (isinstance(one, Joined) and not one.back)]


def standing_refusals(story: Sequence[LogLine], names: Names) -> list[LogLine]:
    """For each of the dead, the Realms' last answer if it is a refusal."""
    last: dict[Who, LogLine] = {}
    for line in story:
        if isinstance(facts := line.facts, Answered | Arrived):
            dead = names.today(facts.replaces)
            last.pop(dead, None)
            if isinstance(facts, Answered) and not facts.granted:
                last[dead] = replace(line, facts=facts.model_copy(update={"replaces": dead}))
    return list(last.values())
