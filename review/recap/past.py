"""What a recap is made from: the few entries that tell a mission, up to the end of one of its sessions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from django.db.models import Q

from campaigns.access import Viewer
from campaigns.house import HouseRules
from campaigns.models import Campaign
from review.names import Names
from review.replay import pools
from review.story import read_whole
from sessions.engine import lines
from sessions.engine.lines import LogLine
from sessions.models import Entry, Session
from sessions.moves.actions import Settled
from sessions.moves.combat import FightJoined, FightStarted, NpcOut
from sessions.moves.deaths import Answered, Arrived, Died
from sessions.moves.gear import ItemRevealed
from sessions.moves.missions import MissionEnded, MissionStarted, SessionOpened
from sessions.moves.notes import Note, Star
from sessions.moves.roster import Joined, Left
from sessions.rules.pool import Pool
from story.models import Clock, Dossier
from story.moves.clocks import ClockAdvanced
from story.moves.scenes import SceneEntered
from story.moves.showing import DossierShown, NpcShown, PassageShown
from story.moves.threads import ThreadClosed, ThreadReopened

TOLD = (
    *(MissionStarted, MissionEnded, SessionOpened, SceneEntered, PassageShown, DossierShown, NpcShown, ItemRevealed),
    *(FightStarted, FightJoined, NpcOut, Died, Answered, Arrived, Joined, Left, ClockAdvanced),
    *(ThreadClosed, ThreadReopened),
)
# The table reads a recap at every push until the first roll, so it leaves out a long mission's oldest.
LATEST_ROLLS_AND_NOTES = 200
LATEST_THREADS = 8


class Lead(NamedTuple):
    """A dossier that everybody knows of."""

    kind: str
    name: str
    text: str


class Countdown(NamedTuple):
    name: str
    now: int
    segments: int


@dataclass(frozen=True)
class Past:
    house: HouseRules
    names: Names
    title: str
    objective: str
    session_id: int
    # The sessions up to that one, by id.
    numbers: Mapping[int, int]
    # It goes on after that session, for the Realms' later answers.
    story: tuple[LogLine, ...]
    last_notes: tuple[LogLine, ...]
    # By the number of the entry that showed each.
    leads: Mapping[int, Lead]
    # By character. One may be written, or put right, long after the death.
    causes: Mapping[int, str]
    pool: Pool | None
    own_words: str
    # As they stand today, so only in the recap of the last session to be adjourned.
    clocks: tuple[Countdown, ...]
    threads: tuple[str, ...]

    def seen_by(self, viewer: Viewer) -> Self:
        story, notes = (tuple(lines.seen_by(viewer, some)) for some in (self.story, self.last_notes))
        return replace(self, story=story, last_notes=notes)


def read(campaign: Campaign, session: Session, *, is_latest: bool) -> Past:
    """With its secrets, for a caller that goes on to `seen_by`."""
    mission = session.mission
    numbers = dict(mission.sessions.filter(number__lte=session.number).values_list("pk", "number"))
    log = Entry.objects.filter(mission=mission).in_force()
    common = log.filter(kind__in=[Settled.kind, Note.kind], secret=False, session__in=numbers)
    latest = common.reverse().values("sequence")[:LATEST_ROLLS_AND_NOTES]
    starred = Entry.objects.filter(campaign=campaign, target__gt=0, kind=Star.kind).in_force().values("target")
    told = Q(kind__in=[facts.kind for facts in TOLD]) | Q(sequence__in=latest) | Q(sequence__in=starred)
    ending = _ending(campaign, session)
    showings = campaign.showings.filter(mission=mission, confided_to="", dossier__is_public=True, dossier__void=False)
    leads = showings.values_list("sequence", "dossier__kind", "dossier__name", "dossier__text")
    clocks = Clock.objects.filter(mission=mission, is_public=True) if is_latest and mission.is_running else []
    threads = campaign.dossiers.filter(kind=Dossier.Kind.THREAD, is_public=True, closed_at=None).reverse()
    return Past(
        house=campaign.house,
        names=Names(campaign),
        title=mission.title,
        objective=mission.objective,
        session_id=session.pk,
        numbers=numbers,
        story=tuple(read_whole(campaign, told, mission=mission)),
        last_notes=_last_notes(ending),
        leads={sequence: Lead(*lead) for sequence, *lead in leads},
        causes=dict(mission.deaths.values_list("character", "cause")),
        pool=pools(ending)[-1] if ending else None,
        own_words=session.recap,
        clocks=tuple(Countdown(clock.name, clock.now, clock.segments) for clock in clocks),
        threads=tuple(threads.values_list("name", flat=True)[:LATEST_THREADS])[::-1] if is_latest else (),
    )


def _ending(campaign: Campaign, session: Session) -> list[LogLine]:
    """The session, and the notes written in the Realms between it and the next."""
    start = Entry.objects.filter(session=session).values("sequence")[:1]
    openings = Entry.objects.filter(campaign=campaign, kind=MissionStarted.kind, sequence__gt=start).in_force()
    in_the_realms = Q(mission=None, kind=Note.kind)
    if following := openings.values_list("sequence", flat=True).first():
        in_the_realms &= Q(sequence__lt=following)
    return read_whole(campaign, Q(sequence__gte=start), Q(session=session) | in_the_realms)


def _last_notes(ending: list[LogLine]) -> tuple[LogLine, ...]:
    """Everybody's last, and a secret one if it came later. Also those starred in the Realms, which no scene holds."""
    notes = [line for line in ending if isinstance(line.facts, Note)]
    public = [line for line in notes if not line.secret]
    last = [line for line in public[-1:] + notes[-1:] if not line.star]  # A starred one is told in its scene.
    return tuple(line for line in notes if line in last or (line.star and line.mission_id is None))
