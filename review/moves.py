"""The GM's hand in a recap. A recap belongs to the last session that it tells of."""

from typing import Annotated

from django.core.exceptions import ValidationError
from django.forms import IntegerField
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from core.forms import Paragraphs
from review.recap import past, telling
from review.recap.slides import as_text
from sessions.engine.declaration import declare
from sessions.engine.facts import Facts, Group, always
from sessions.engine.fields import AsShown
from sessions.engine.move import Move
from sessions.models import Entry, Session
from sessions.models.mission import RECAP_LENGTH
from story import marks
from story.moves.showing import take_down

MAX_SLIDE = 10_000


class RecapWritten(Facts, kind="recap", public=always, group=Group.STORY):
    title: str
    number: int

    @property
    def sentence(self) -> str:
        return _("The recap of “%(title)s”, session %(number)s, is amended.") % vars(self)


@declare("write-recap")
def write(
    move: Move,
    *,
    session: Session,
    recap: Annotated[str, Paragraphs(label=gettext_lazy("Text"), max_length=RECAP_LENGTH)] = "",
    seen: AsShown = None,
) -> Entry:
    """Players read it at once. With no text, it is made from the log again."""
    session = move.edit(session, seen, recap=marks.for_players(recap, move.campaign.house))
    return move.log(RecapWritten(title=session.mission.title, number=session.number))


@declare("play-recap")
def play(
    move: Move,
    *,
    session: Session,
    slide: Annotated[int, IntegerField(label=gettext_lazy("Page"), min_value=0, max_value=MAX_SLIDE)] = 1,
    with_titles: bool = False,
) -> Entry | None:
    """Puts a slide on the room's screen, or with 0 takes it off. Giving the scenes' titles away saves the text."""
    session, entry = move.fetch(session), None
    if session.is_open:
        raise ValidationError(_("That session is not over."))
    if with_titles and not session.recap:
        told = telling.from_the_log(past.read(move.campaign, session, is_latest=True))
        entry = write(move, session=session, recap=as_text(told))
    if slide:
        take_down(move)
    Session.objects.filter(pk=session.pk).update(recap_slide=slide)
    return entry
