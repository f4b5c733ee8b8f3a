"""The GM's notes, and the names in them."""

from typing import Annotated

from django.utils.translation import gettext_lazy

from campaigns.models import Campaign
from campaigns.models.campaign import NOTES_LENGTH
from characters.models import Character
from core.errors import Conflict, Unchanged
from core.forms import Paragraphs
from sessions.engine.declaration import declare
from sessions.engine.fields import AsShown
from sessions.engine.move import Move
from sessions.models import Entry, Mission, Session
from sessions.moves.notes import GmNotesWritten
from story.mentions import Revision


@declare("gm-notes")
def write_gm_notes(
    move: Move,
    *,
    subject: Campaign | Mission | Session | Character,
    gm_notes: Annotated[str, Paragraphs(label=gettext_lazy("GM's notes"), max_length=NOTES_LENGTH)] = "",
    seen: AsShown = None,
) -> Entry:
    subject = move.fetch(subject)
    edit = Revision(move, subject, "gm_notes", gm_notes, seen)
    if not Conflict.merge({"gm_notes": edit.current}, {"gm_notes": edit.base}, {"gm_notes": edit.mine}):
        raise Unchanged
    edit.keep_meanings(edit.mine)
    move.change(subject, gm_notes=edit.mine)
    title = subject.mission.title if isinstance(subject, Session) else str(subject)
    return move.log(GmNotesWritten(subject=title), also_about=[subject] if isinstance(subject, Character) else [])
