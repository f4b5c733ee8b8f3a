"""Going from scene to scene. A scene's entries are those between two of these."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from core.errors import Stale
from sessions.engine.declaration import declare
from sessions.engine.facts import Facts, Group, Prose, always
from sessions.engine.move import Move
from sessions.models import Entry, Mission
from sessions.moves import missions
from story.models import Scene
from story.progress import current_scene


class SceneEntered(Facts, kind="scene", public=always, group=Group.STORY):
    title: Prose

    @property
    def sentence(self) -> str:
        return _("The scene “%(title)s” begins.") % vars(self) if self.title else _("A new scene begins.")

    def for_players(self) -> Facts:
        """A title such as “The ambush” gives the scene away. The GM can show it like a passage."""
        return self.without_prose()


@declare("go-to-scene")
def go_to(move: Move, *, scene: Scene) -> Entry:
    move.open_session()
    scene, mission = move.fetch(scene), move.running_mission()
    if scene.mission_id != mission.pk:
        raise ValidationError(_("That scene belongs to another mission."))
    if scene == current_scene(mission.scenes.defer("text")):
        raise Stale(_("That scene is already being played."))
    move.change(scene, entered_at=[*scene.entered_at, move.next_sequence])
    return move.log(SceneEntered(title=scene.title))


@declare("start-scenario")
def start(move: Move, *, draft: Mission) -> Entry:
    """Starts a drafted mission, at its first scene if it has any."""
    entry = missions.start(move, draft=draft)
    first = draft.scenes.first()
    return go_to(move, scene=first) if first else entry
