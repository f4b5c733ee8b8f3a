"""The story's share of `table.reader`."""

from collections.abc import Sequence

from django.db.models import Q

from campaigns.models import Campaign
from sessions.engine.lines import LogLine
from sessions.models import Mission
from sessions.moves.missions import MissionEnded
from story.models import Scene
from table.story_values import Shown


def on_the_screens(
    campaign: Campaign, mission: Mission | None, scene: Scene | None, entries: Sequence[LogLine]
) -> tuple[Shown, ...]:
    """Newest first: each audience's latest, since the scene began or, in the Realms, among the recent entries."""
    since = max(scene.entered_at) if scene else 0
    if mission is None and (public := [line for line in entries if not line.secret]):
        since = next((line for line in public if isinstance(line.facts, MissionEnded)), public[-1]).sequence
    exists = ~Q(dossier__void=True) & ~Q(npc__void=True)
    found = campaign.showings.filter(exists, mission=mission, sequence__gte=since, is_taken_down=False)
    latest: dict[str, Shown] = {}
    for showing in found.select_related("dossier__picture", "npc").defer("dossier__picture__jpeg").reverse():
        if showing.npc:
            showing.npc.campaign = campaign
        if showing.confided_to not in latest and showing.is_still_known:
            latest[showing.confided_to] = Shown.of(showing)
    everybodys = latest.get("")
    # What was confided to a few and is now before everybody is not shown to them twice.
    return tuple(one for one in latest.values() if not (everybodys and everybodys.repeats(one)))
