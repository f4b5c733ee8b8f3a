"""Writing scenes."""

from typing import Annotated

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from core.forms import Line, Paragraphs
from sessions.engine.declaration import declare
from sessions.engine.move import Move
from sessions.models import Mission
from story.links import Links
from story.models import Scene
from story.models.scene import MAX_SCENES, TEXT_LENGTH, TITLE_LENGTH
from story.moves.drafting import add_once, worked_on

SceneTitle = Annotated[str, Line(label=gettext_lazy("Title"), max_length=TITLE_LENGTH)]
SceneText = Annotated[str, Paragraphs(label=gettext_lazy("Text"), max_length=TEXT_LENGTH)]


@declare("add-scene")
def add(move: Move, *, mission: Mission, title: SceneTitle = "", text: SceneText = "") -> None:
    """After the others."""
    positions = list(move.fetch(mission).scenes.values_list("position", flat=True))
    if len(positions) >= MAX_SCENES:
        raise ValidationError(_("A mission has %s scenes at most.") % MAX_SCENES)
    title = title or _("Scene %s") % (len(positions) + 1)
    scene = Scene(mission=mission, position=max(positions, default=0) + 1, title=title, text=text)
    scene.links = Links.read(move.campaign, mission).as_written(scene)
    add_once(move, scene)
    worked_on(mission)
