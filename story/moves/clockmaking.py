"""Writing a clock. Once its mission is running, who sees it is part of play, and is logged."""

from typing import Annotated

from django.forms import IntegerField
from django.utils.translation import gettext_lazy

from core.errors import Conflict
from sessions.engine.declaration import declare
from sessions.engine.fields import AsShown
from sessions.engine.move import Move
from sessions.models import Entry, Mission
from story.models import Clock
from story.models.scene import MAX_SEGMENTS, MIN_SEGMENTS
from story.moves import clocks
from story.moves.drafting import link_names, worked_on
from story.moves.naming import ThingName, add_clock

Segments = Annotated[int, IntegerField(label=gettext_lazy("Segments"), min_value=MIN_SEGMENTS, max_value=MAX_SEGMENTS)]


@declare("add-clock")
def add(
    move: Move, *, mission: Mission, name: ThingName, segments: Segments = 4, is_public: bool = False
) -> Entry | None:
    mission = move.fetch(mission)
    clock = Clock(mission=mission, name=name, segments=segments, is_public=is_public and not mission.is_running)
    add_clock(move, clock)
    return clocks.reveal(move, clock=clock) if clock.pk and is_public and mission.is_running else None


@declare("edit-clock")
def edit(
    move: Move, *, clock: Clock, name: ThingName, segments: Segments, is_public: bool = False, seen: AsShown = None
) -> Entry | None:
    mission, wanted = move.fetch(clock.mission), {"name": name, "segments": segments, "is_public": is_public}
    changes = Conflict.merge(Clock.objects.values(*wanted).get(pk=clock.pk), seen, wanted)
    is_played = mission.is_running and changes.pop("is_public", None) is not None
    link_names(move, mission)
    # Not through the move, or undoing the entry below would also take back the name.
    Clock.objects.filter(pk=clock.pk).update(**changes)
    worked_on(mission)
    return clocks.reveal(move, clock=clock, hide=not is_public) if is_played else None
