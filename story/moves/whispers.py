"""What a player says without saying it aloud: a whisper to the GM, and the pause card."""

from typing import Annotated

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.access import Viewer
from campaigns.models import Seat
from core.forms import Line
from sessions.engine.declaration import declare
from sessions.engine.facts import Facts, Group, Prose, never
from sessions.engine.move import Move
from sessions.models import Entry
from story.models import Whisper
from story.models.showing import WHISPER_LENGTH

Words = Annotated[str, Line(label=gettext_lazy("Whisper"), max_length=WHISPER_LENGTH)]


class Whispered(Facts, kind="whisper", public=never, group=Group.NOTE):
    player: str
    text: Prose
    from_gm: bool

    @property
    def sentence(self) -> str:
        if not self.text:
            return _("A whisper, since withdrawn.")
        if self.from_gm:
            return _("The GM whispers to %(player)s: “%(text)s”") % vars(self)
        return _("%(player)s whispers to the GM: “%(text)s”") % vars(self)


def _has_that_seat(viewer: Viewer, seat: Seat | None) -> bool:
    """A player's own seat goes without saying. The GM names one."""
    return seat in (None, viewer.seat)


def _seat(move: Move, seat: Seat | None) -> Seat:
    if found := seat or move.viewer.seat:
        return found
    raise ValidationError(_("Pick a player."))


@declare("whisper", players=_has_that_seat)
def whisper(move: Move, *, text: Words, seat: Seat | None = None) -> Entry:
    """It also puts away what it answers."""
    seat, from_gm = _seat(move, seat), move.viewer.is_gm
    for answered in seat.whispers.filter(is_read=False, from_gm=not from_gm):
        move.change(answered, is_read=True)
    move.add(Whisper(campaign=move.campaign, seat=seat, text=text, from_gm=from_gm))
    return move.log(Whispered(player=seat.name, text=text, from_gm=from_gm), seat_ids=[seat.pk])


@declare("put-away-whispers", players=_has_that_seat)
def put_away(move: Move, *, seat: Seat | None = None) -> None:
    _seat(move, seat).whispers.filter(is_read=False, from_gm=not move.viewer.is_gm).update(is_read=True)


@declare("pause", players=lambda viewer: True, is_anonymous=True)
def pause(move: Move) -> None:
    """It writes no entry, which would have an author, a time and a request key."""
    move.change(move.campaign, is_paused=True)


@declare("resume")
def resume(move: Move) -> None:
    move.change(move.campaign, is_paused=False)
