"""The story's share of `table.reader`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from django.db.models import Q, QuerySet

from campaigns.models import Campaign
from core.prepared import prepared
from review.recap import past
from sessions.engine.lines import LogLine
from sessions.models import Mission, Session
from sessions.moves.missions import MissionEnded
from story.models import Scene, Showing
from table.state import LastSession
from table.story_values import Shown
from table.values import Badge, MissionValue, SessionValue


def on_the_screens(
    campaign: Campaign, mission: Mission | None, scene: Scene | None, entries: Sequence[LogLine]
) -> tuple[Shown, ...]:
    """Newest first: each audience's latest, since the scene began or, in the Realms, among the recent entries."""
    since = max(scene.entered_at) if scene else 0
    if mission is None and (public := [line for line in entries if not line.secret]):
        since = next((line for line in public if isinstance(line.facts, MissionEnded)), public[-1]).sequence
    latest: dict[str, Shown] = {}
    found = prepared(_shown_since, campaign, since, mission) if mission else prepared(_shown_since, campaign, since)
    for showing in _still_known(campaign, found):
        if showing.confided_to not in latest:
            latest[showing.confided_to] = Shown.of(showing)
    everybodys = latest.get("")
    # What was confided to a few and is now before everybody is not shown to them twice.
    return tuple(one for one in latest.values() if not (everybodys and everybodys.repeats(one)))


def last_session(campaign: Campaign, session: Session) -> LastSession:
    mission = session.mission
    found = LastSession(
        MissionValue.of(mission), SessionValue.of(session), past.read(campaign, session, is_latest=True)
    )
    if not session.recap_slide:
        return found
    dead = list(campaign.characters.filter(deaths__mission=mission, deaths__void=False))
    shown = _still_known(campaign, _showings(campaign).filter(mission=mission, confided_to="", text=""))
    return replace(found, slide=session.recap_slide, shown=tuple(map(Shown.of, shown)), dead=tuple(map(Badge.of, dead)))


def _showings(campaign: Campaign) -> QuerySet[Showing]:
    """Newest first, less those that were taken back."""
    found = campaign.showings.filter(~Q(dossier__void=True) & ~Q(npc__void=True))
    return found.select_related("dossier__picture", "npc").defer("dossier__picture__jpeg").reverse()


def _shown_since(campaign: Campaign, sequence: int, mission: Mission | None = None) -> QuerySet[Showing]:
    return _showings(campaign).filter(mission=mission, sequence__gte=sequence, is_taken_down=False)


def _still_known(campaign: Campaign, showings: Iterable[Showing]) -> Iterator[Showing]:
    for showing in showings:
        if showing.npc:
            showing.npc.campaign = campaign
        if showing.is_still_known:
            yield showing
