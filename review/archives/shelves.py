"""The archives' first page: records by kind, filtered and paged, and the passages that were read aloud."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from django.utils.translation import gettext_lazy

from campaigns.access import Viewer
from core.text import fold
from review.archives.values import Record
from sessions.models import Mission
from story.models import Dossier, Showing

# What is left hanging comes first.
TITLES = {
    Dossier.Kind.THREAD: gettext_lazy("Threads"),
    Dossier.Kind.PERSON: gettext_lazy("People"),
    Dossier.Kind.PLACE: gettext_lazy("Places"),
    Dossier.Kind.CLUE: gettext_lazy("Clues"),
}
# On a shelf, beside the others and by itself.
GLIMPSE, PAGE = 30, 60


@dataclass(frozen=True)
class Shelf:
    kind: str
    title: object
    # By name, but closed threads last.
    records: list[Record]

    @property
    def glimpse(self) -> list[Record]:
        """The latest, if they are too many."""

        def recency(one: Record) -> tuple[bool, int, int]:
            return not one.is_closed, one.meetings[-1].sequence if one.meetings else 0, one.dossier_id or 0

        latest = {one.key for one in sorted(self.records, key=recency)[-GLIMPSE:]}
        return [one for one in self.records if one.key in latest]

    @property
    def is_cut(self) -> bool:
        return len(self.records) > GLIMPSE


def shelves(records: Sequence[Record], words: str, mission: int) -> list[Shelf]:
    """Of those whose name has all the `words`, and that were met in that mission."""
    wanted = fold(words).split()
    found = [
        one
        for one in sorted(records, key=lambda one: one.is_closed)
        if all(word in fold(one.name) for word in wanted)
        and (not mission or any(met.pk == mission for met in one.missions))
    ]
    return [Shelf(kind, title, [one for one in found if one.kind == kind]) for kind, title in TITLES.items()]


def passages(viewer: Viewer, words: str, mission: int) -> list[tuple[Mission | None, list[str]]]:
    """Each once, in the order in which they were read, under their missions, the latest first."""
    showings, wanted = Showing.visible_to(viewer).exclude(text=""), fold(words).split()
    rows = (showings.filter(mission=mission) if mission else showings).values_list("mission", "text")
    found = [(pk, text) for pk, text in rows if all(word in fold(text) for word in wanted)]
    missions = {one.pk: one for one in Mission.visible_to(viewer).only("campaign", "title")}
    read = groupby(found, key=lambda row: row[0])
    return [(missions.get(pk), list(dict.fromkeys(text for _pk, text in some))) for pk, some in read][::-1]
