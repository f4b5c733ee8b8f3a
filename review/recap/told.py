"""The recaps of a whole mission."""

from typing import NamedTuple

from campaigns.access import Viewer
from review.recap import past, telling
from review.recap.slides import as_text
from sessions.models import Mission, Session


class Told(NamedTuple):
    session: Session
    # Markdown, with headings. It holds no secret but, for a GM, the scenes' titles.
    text: str
    # Otherwise it is made from the log, and tells the whole mission so far.
    is_in_the_gms_words: bool


def recaps_of(viewer: Viewer, mission: Mission) -> list[Told]:
    """Those that the GM wrote or, if the last session has none, the log's after them."""
    sessions = list(mission.sessions.all())
    told = [Told(session, session.recap, True) for session in sessions if session.recap]
    if sessions and not (last := sessions[-1]).recap:
        story = past.read(viewer.campaign, last, is_latest=False).seen_by(viewer)
        told.append(Told(last, as_text(telling.from_the_log(story)), False))
    return told
