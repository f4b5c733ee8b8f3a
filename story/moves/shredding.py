"""Deleting what was drafted. Unlike writing it, this is logged, so that it can be undone."""

from django.utils.translation import gettext as _

from sessions.engine.declaration import declare
from sessions.engine.facts import Facts, never
from sessions.engine.move import Move
from sessions.models import Entry
from story.models import Clock, Dossier, Scene
from story.moves.showing import take_down
from story.progress import current_scene


class Shredded(Facts, kind="shredded", public=never):
    subject: str

    @property
    def sentence(self) -> str:
        return _("“%(subject)s” goes through the shredder.") % vars(self)


@declare("shred")
def shred(move: Move, *, subject: Scene | Dossier | Clock) -> Entry:
    if isinstance(subject, Scene) and move.mission and subject == current_scene(move.mission.scenes.defer("text")):
        take_down(move)  # The scene before it takes over, and what it showed would come back.
    return move.log(Shredded(subject=str(move.change(move.fetch(subject), void=True))))
