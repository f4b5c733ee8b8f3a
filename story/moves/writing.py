"""Writing scenes."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated

from django.core.exceptions import ValidationError
from django.forms import IntegerField
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.models.campaign import NOTES_LENGTH
from core.errors import Unchanged
from core.forms import Line, Paragraphs, too_long
from core.models import token_of
from core.text import fold
from sessions.engine.declaration import declare
from sessions.engine.fields import AlreadyRead, AsShown
from sessions.engine.move import Move
from sessions.models import Entry, Mission
from sessions.moves import missions
from story import document, marks, mentions
from story.links import Links
from story.merging import merge_line, merge_text, started_from
from story.models import Dossier, Picture, Scene
from story.models.scene import MAX_SCENES, TEXT_LENGTH, TITLE_LENGTH
from story.moves import dossiers, notes
from story.moves.drafting import link_names, worked_on

UNTITLED = gettext_lazy("Untitled mission")

Pictures = Mapping[str, Picture]
SceneTitle = Annotated[str, Line(label=gettext_lazy("Title"), max_length=TITLE_LENGTH)]
SceneText = Annotated[str, Paragraphs(label=gettext_lazy("Text"), max_length=TEXT_LENGTH)]


@declare("add-scene")
def add(move: Move, *, mission: Mission, title: SceneTitle = "", text: SceneText = "") -> None:
    """After the others."""
    _append(move, move.fetch(mission), [(title, text)])


def _append(
    move: Move,
    mission: Mission,
    scenes: Sequence[tuple[str, str]],
    pictures: Pictures | None = None,
    links: Mapping[str, str] | None = None,
) -> None:
    """Each picture becomes a dossier, to which its name in these scenes leads."""
    if move.key and Scene._base_manager.filter(mission=mission, creation_key=move.key).exists():
        return
    positions = list(mission.scenes.values_list("position", flat=True))
    if len(positions) + len(scenes) > MAX_SCENES:
        raise ValidationError(_("A mission has %s scenes at most.") % MAX_SCENES)
    links = dict(links or {})
    for name, picture in (pictures or {}).items():
        dossier = Dossier.objects.create(campaign=move.campaign, name=name)
        dossiers.set_picture(move, dossier=dossier, picture=picture)
        links[fold(name)] = token_of(dossier)
    for number, (title, text) in enumerate(scenes, 1):
        title, position = title or _("Scene %s") % (len(positions) + number), max(positions, default=0) + number
        mission.scenes.create(position=position, title=title, text=text, links=links, creation_key=move.key)
    link_names(move, mission)
    worked_on(mission)


@declare("take-up-thread")
def take_up(move: Move, *, mission: Mission, thread: Dossier) -> None:
    """A new scene, which names it."""
    mission, thread = move.fetch(mission), move.fetch(thread)
    name = thread.name if marks.can_be_a_name(thread.name, move.campaign.house) else token_of(thread)
    text = _("Unfinished business: %s. What does the squad learn about it here?") % f"[[{name}]]"
    _append(move, mission, [(thread.name, text)], links={fold(name): token_of(thread)})


@declare("edit-scene")
def edit(move: Move, *, scene: Scene, title: SceneTitle = "", text: SceneText = "", seen: AsShown = None) -> None:
    """`seen` has the `title`, `text` and `links` that the edit started from. What was written since is merged in."""
    scene = move.fetch(scene)
    links = Links.read(move.campaign, scene.mission)
    current = links.current_text(scene)
    known = (seen or {}).get("links")
    known = {name: str(token) for name, token in known.items()} if isinstance(known, dict) else {}

    def today(written: str) -> str:
        """Something may have been renamed while the editor was open."""
        return links.current_text(Scene(text=written, links=known)) if known else written

    # `seen` can be of any length, and a merge is slow on a long text.
    text = merge_text(today(started_from(seen, "text", current)[: 2 * TEXT_LENGTH]), current, today(text))
    if len(text) > TEXT_LENGTH:
        raise ValidationError(too_long(text, TEXT_LENGTH))
    base = started_from(seen, "title", scene.title)
    title = merge_line(base, scene.title, title or base, TITLE_LENGTH)
    if (title, text) != (scene.title, current):
        move.change(scene, title=title, text=text, links=links.after_edit(scene, text))
        worked_on(scene.mission)


@declare("move-scene")
def reorder(
    move: Move, *, scene: Scene, to: Annotated[int, IntegerField(label=gettext_lazy("Position"), min_value=1)]
) -> None:
    """`to` is its new rank, from 1, so that sending this twice moves it once."""
    scene = move.fetch(scene)
    order = list(scene.mission.scenes.exclude(pk=scene.pk).only("pk"))
    order.insert(min(to - 1, len(order)), scene)
    for position, one in enumerate(order, 1):
        one.position = position
    Scene.objects.bulk_update(order, ["position"])


@declare("add-document", has_own_page=True)
def add_document(
    move: Move,
    *,
    mission: Mission,
    read: Annotated[document.Document, AlreadyRead()],
    pictures: Annotated[Pictures | None, AlreadyRead()] = None,
    blank: Scene | None = None,
) -> Entry | None:
    """Its scenes go after the others. `blank` is the scene that it was pasted into, which goes if it was new."""
    mission, entry = move.fetch(mission), None
    if read.is_empty:
        raise ValidationError(_("Paste a text, or choose a file."))
    kept = mentions.to_edit(move.viewer, mission, "gm_notes")
    scenes, all_notes = read.scenes, "\n\n".join(filter(None, [kept, read.notes]))
    if not scenes or len(all_notes) > NOTES_LENGTH:  # Its notes become a scene instead.
        scenes, all_notes = [("" if scenes else read.title, read.notes), *scenes], kept
    if blank and blank.mission_id == mission.pk and _is_untouched(blank):
        Scene.objects.filter(pk=blank.pk).update(void=True)
    if mission.is_draft and mission.title == str(UNTITLED) and read.title not in ("", mission.title):
        orders = {"objective": mission.objective, "briefing": mission.briefing}
        entry = missions.edit(move, mission=mission, title=read.title, seen=None, **orders)
    if read.notes not in kept and all_notes != kept:  # A document sent again does not repeat them.
        entry = notes.write_gm_notes(move, subject=mission, gm_notes=all_notes)
    _append(move, mission, scenes, pictures)
    return entry


def _is_untouched(scene: Scene) -> bool:
    return not (scene.text or scene.entered_at) and bool(re.fullmatch(_("Scene %s") % r"\d+", scene.title))


@declare("scenes-from-notes")
def from_notes(move: Move, *, mission: Mission) -> Entry:
    """What comes before the first scene's heading stays in the notes."""
    mission = move.fetch(mission)
    read = document.split(mentions.to_edit(move.viewer, mission, "gm_notes"))
    if read.is_empty:
        raise Unchanged
    heading = f"# {read.title}" if read.title not in ("", mission.title) else ""
    left = "\n\n".join(filter(None, [heading, read.notes])) if read.scenes else ""
    entry = notes.write_gm_notes(move, subject=mission, gm_notes=left)
    _append(move, mission, read.scenes or [(read.title, read.notes)])
    return entry
