"""“Previously…”: the last session in a few lines."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q

from campaigns.models import Campaign
from review.names import Names
from review.replay import pools
from review.story import fallen, newcomers, read_whole, standing_refusals
from sessions.engine.lines import LogLine
from sessions.models import Entry, Session
from sessions.moves.deaths import Answered, Arrived, Died
from sessions.moves.notes import Note
from sessions.rules.pool import Pool


@dataclass(frozen=True)
class Recap:
    fallen: tuple[str, ...]
    fallen_earlier: tuple[str, ...]
    newcomers: tuple[str, ...]
    refusals: tuple[LogLine, ...]
    last_note: LogLine | None
    pool: Pool | None
    starred: tuple[LogLine, ...]


def read_for_recap(campaign: Campaign, session: Session) -> list[LogLine]:
    """The session, its mission's deaths and what came of them, and the notes written in the Realms since."""
    start = Entry.objects.filter(mission=session.mission_id).values("sequence")[:1]
    fates = Q(mission=session.mission_id, kind__in=[Died.kind, Answered.kind, Arrived.kind])
    return read_whole(campaign, Q(sequence__gte=start), Q(session=session) | fates | Q(mission=None, kind=Note.kind))


def recap(story: Sequence[LogLine], session_id: int, names: Names) -> Recap:
    opening = next((at for at, line in enumerate(story) if line.session_id == session_id), 0)
    earlier, own = story[:opening], [line for line in story[opening:] if line.session_id in (session_id, None)]
    return Recap(
        fallen=tuple(names.of(fallen(own))),
        fallen_earlier=tuple(names.of(fallen(earlier))),
        newcomers=tuple(names.of(newcomers(own))),
        refusals=tuple(line for line in standing_refusals(story, names) if line.session_id == session_id),
        last_note=next((line for line in reversed(own) if isinstance(line.facts, Note)), None),
        pool=pools(own)[-1] if own else None,
        starred=tuple(line for line in own if line.star),
    )
