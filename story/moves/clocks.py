"""Playing a clock. A secret one's entries are secret too."""

from typing import Annotated

from django.core.exceptions import ValidationError
from django.forms import IntegerField
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from core.errors import Stale, Unchanged
from sessions.engine.declaration import declare
from sessions.engine.facts import Facts, Group, Prose, always
from sessions.engine.move import Move, aspect
from sessions.models import Entry
from story.models import Clock
from story.models.scene import MAX_SEGMENTS

Segments = Annotated[int, IntegerField(label=gettext_lazy("Segments"), min_value=-MAX_SEGMENTS, max_value=MAX_SEGMENTS)]


class ClockAdvanced(Facts, kind="clock", public=always, group=Group.STORY):
    # The GM often moves a clock between a roll and its damage, which must still be offered afterwards.
    is_aftermath = True

    clock: Prose
    before: int
    after: int
    segments: int

    @property
    def sentence(self) -> str:
        if not self.clock:
            return _("A clock, since withdrawn.")
        if self.after == self.segments:
            return _("The clock “%(clock)s” is full.") % vars(self)
        if self.after < self.before:
            return _("The clock “%(clock)s” goes back to %(after)s of %(segments)s.") % vars(self)
        return _("The clock “%(clock)s” moves on to %(after)s of %(segments)s.") % vars(self)


@declare("advance-clock")
def advance(move: Move, *, clock: Clock, by: Segments = 1) -> Entry:
    """A negative `by` turns it back."""
    clock = _in_play(move, clock)
    before, after = clock.now, min(clock.segments, max(0, clock.now + by))
    if after == before:
        raise Stale(_("The clock “%s” is already full.") % clock.name) if by > 0 else Unchanged()
    move.rely_on(aspect(clock, "is_public"))
    move.change(clock, filled=after)
    told = ClockAdvanced(clock=clock.name, before=before, after=after, segments=clock.segments)
    return move.log(told, secret=not clock.is_public)


class ClockRevealed(Facts, kind="clock_revealed", public=always, group=Group.STORY):
    # Prose, so that undoing a slip of the finger takes the name back.
    clock: Prose
    hidden: bool

    @property
    def sentence(self) -> str:
        if not self.clock:
            return _("A clock, since withdrawn.")
        if self.hidden:
            return _("The clock “%(clock)s” is put out of sight.") % vars(self)
        return _("A clock is ticking: “%(clock)s”.") % vars(self)


@declare("reveal-clock")
def reveal(move: Move, *, clock: Clock, hide: bool = False) -> Entry:
    clock = _in_play(move, clock)
    if clock.is_public != hide:
        raise Unchanged
    move.change(clock, is_public=not hide)
    return move.log(ClockRevealed(clock=clock.name, hidden=hide))


def _in_play(move: Move, clock: Clock) -> Clock:
    clock = move.fetch(clock)
    if clock.mission_id != move.running_mission().pk:
        raise ValidationError(_("That clock belongs to another mission."))
    return clock
