"""What really happened in a mission or a session."""

from collections.abc import Iterable
from typing import TypeVar

from campaigns.models import Campaign
from sessions.engine import lines
from sessions.engine.facts import Facts
from sessions.engine.lines import LogLine
from sessions.models import Entry, Mission, Session

F = TypeVar("F", bound=Facts)


def read_whole(campaign: Campaign, **scope: Mission | Session) -> list[LogLine]:
    """The entries in force, oldest first, with their stars, their comments and their secrets."""
    entries = Entry.objects.filter(campaign=campaign, target=None, **scope).in_force()
    return lines.annotated(campaign, lines.read_whole(lines.without_told_steps(entries)))


def facts_of(story: Iterable[LogLine], kind: type[F]) -> list[F]:
    return [line.facts for line in story if isinstance(line.facts, kind)]
