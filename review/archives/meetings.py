"""Where each dossier and each NPC was met, by identity."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator

from campaigns.access import Viewer
from review.archives.values import Episode, How, Meeting
from sessions.models import Entry, Mission
from sessions.moves.combat import NpcOut
from sessions.moves.recruits import FilesOpened
from story.known import ENGAGEMENTS, fights_of
from story.models import Scene, Showing


class Timeline:
    """Says in which mission and scene an entry was written."""

    def __init__(self, viewer: Viewer) -> None:
        missions = Mission.visible_to(viewer).values_list("pk", "number", "title")
        self.missions: dict[int | None, Episode] = {row[0]: Episode(*row) for row in missions}
        self._starts: dict[int | None, list[tuple[int, str]]] = defaultdict(list)
        # A shredded scene keeps its place in the log.
        scenes = Scene._base_manager.filter(mission__campaign=viewer.campaign)
        for mission, title, entered_at in scenes.values_list("mission", "title", "entered_at"):
            self._starts[mission] += [(start, title if viewer.is_gm else "") for start in entered_at]
        for starts in self._starts.values():
            starts.sort()

    def meeting(self, how: How, sequence: int, mission: int | None, is_secret: bool, fight: str = "") -> Meeting:
        starts = self._starts[mission]
        number = bisect_right(starts, sequence, key=lambda start: start[0])
        title = starts[number - 1][1] if number else ""
        return Meeting(sequence, how, self.missions.get(mission), number, title, fight, is_secret)


class Meetings:
    """By the id of each dossier and of each NPC, in no order."""

    def __init__(self, viewer: Viewer) -> None:
        self._viewer, self._timeline = viewer, Timeline(viewer)
        self.of_dossier: dict[int, list[Meeting]] = defaultdict(list)
        self.of_npc: dict[int, list[Meeting]] = defaultdict(list)
        # The NPCs who were improvised or copied.
        self.extras: set[int] = set()
        self._read_showings()
        self._read_fights()

    def _read_showings(self) -> None:
        showings = Showing.visible_to(self._viewer).filter(text="")
        for dossier, npc, at, mission, seats in showings.values_list(
            "dossier", "npc", "sequence", "mission", "confided_to"
        ):
            met = self.of_dossier[dossier] if dossier else self.of_npc[npc]
            met.append(self._timeline.meeting(How.SHOWN, at, mission, bool(seats)))

    def _read_fights(self) -> None:
        npcs = self._viewer.campaign.characters.filter(is_npc=True)
        links = fights_of(npcs, also=[NpcOut.kind, FilesOpened.kind])
        rows = links.values_list("character", "entry__kind", "entry__sequence", "entry__mission", "entry__facts")
        for npc, kind, at, mission, facts in rows:
            if kind in ENGAGEMENTS:
                self.of_npc[npc].append(self._timeline.meeting(How.FOUGHT, at, mission, False, facts["encounter"]))
            elif kind == NpcOut.kind:
                how = How.FLED if facts["fled"] else How.FELL
                self.of_npc[npc].append(self._timeline.meeting(how, at, mission, False))
            elif facts.get("extras"):
                self.extras.add(npc)

    def closings(self, sequences: Collection[int]) -> Iterator[Meeting]:
        """A thread that was closed before the viewer knew of it has none."""
        entries = Entry.visible_to(self._viewer).filter(sequence__in=[0, *sequences])
        for at, mission, is_secret in entries.values_list("sequence", "mission", "secret"):
            yield self._timeline.meeting(How.CLOSED, at, mission, is_secret)
