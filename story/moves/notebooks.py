"""A player's notebook. Writing in it is drafting: it is in no entry."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.access import Viewer
from campaigns.models import Seat
from core.errors import Forbidden
from core.forms import Paragraphs
from sessions.engine.declaration import declare
from sessions.engine.fields import AsShown
from sessions.engine.move import Move
from story import mentions
from story.models import Notebook
from story.models.notebook import TEXT_LENGTH


def _is_own(viewer: Viewer, seat: Seat | None) -> bool:
    """A tab names its seat, since the browser may have taken another one since."""
    return seat in (None, viewer.seat)


def _notebook(move: Move) -> Notebook:
    seat = move.viewer.seat
    if seat is None or move.viewer.is_preview:  # Nothing would tell the player that it was the GM.
        raise Forbidden(_("Only its player writes in a notebook, or shares it."))
    return Notebook.objects.filter(seat=seat).first() or Notebook(campaign=move.campaign, seat=seat)


@declare("write-notebook", players=_is_own, is_quiet=True)
def write(
    move: Move,
    *,
    text: Annotated[str, Paragraphs(label=gettext_lazy("Notebook"), max_length=TEXT_LENGTH)] = "",
    seat: Seat | None = None,
    seen: AsShown = None,
) -> None:
    """What another tab wrote since `seen` is merged in."""
    notebook = _notebook(move)
    if text and not notebook.pk:
        notebook.save()  # What its names stand for is filed under its id.
    merged = mentions.merge(move, notebook, "text", text, seen, TEXT_LENGTH)
    if merged != notebook.text:
        notebook.text = merged
        notebook.save()


@declare("share-notebook", players=_is_own, is_quiet=True)
def share(move: Move, *, shared: bool = False, seat: Seat | None = None) -> None:
    notebook = _notebook(move)
    notebook.is_shared = shared
    notebook.save()
