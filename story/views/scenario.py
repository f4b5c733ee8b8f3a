"""The page on which a mission is written."""

import base64
import binascii
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from campaigns.access import Viewer, gm_or_404
from campaigns.words import CHARACTERISTICS, Difficulty
from core import files
from core.http import go_to
from core.keys import request_key
from core.text import whole_number
from sessions.engine.declaration import execute
from sessions.models import Entry, Mission
from story import document, known, marks, mentions, preview, props, sequels
from story.links import Links, things_of
from story.merging import has_clash
from story.models import Dossier, Picture, Scene
from story.models.scene import MAX_SCENES, TEXT_LENGTH, TITLE_LENGTH
from story.moves.drafting import id_of_mission_made_by
from story.moves.naming import KINDS
from story.moves.shredding import Shredded
from story.moves.writing import UNTITLED
from story.progress import current_scene
from story.squads import LIKELY_SQUAD, squad_size_of
from story.views.answers import check_not_shredded, gm_write, just_made, last_deletion

MAX_PICTURES = 50
# The editor offers this many open threads at most.
MAX_THREADS = 12


def _address(mission: Mission, scene: Scene | None = None) -> str:
    query = {"scene": scene.pk} if scene else None
    return reverse("play:scenario", args=[mission.campaign.slug, mission.pk], query=query)


@require_safe
def page(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    """`?scene=ID` opens that scene, and `?orders` the orders. With neither: the scene being played, or the first."""
    viewer = gm_or_404(request, slug)
    mission = get_object_or_404(Mission.visible_to(viewer), pk=pk)
    scenes, house = list(mission.scenes.all()), viewer.campaign.house
    links = Links(viewer.campaign, scenes, things_of(viewer.campaign, mission))
    playing = current_scene(scenes) if mission.is_running else None
    asked = whole_number(request.GET.get("scene", ""))
    scene = next((one for one in scenes if one.pk == asked), None)
    if not (asked or "orders" in request.GET):
        scene = playing or next(iter(scenes), None)
    squad_size = squad_size_of(viewer.campaign, mission) or LIKELY_SQUAD
    context: dict[str, Any] = {
        "mission": mission,
        "is_open": mission.is_draft or mission.is_running,
        "outline": [(one, len(links.unknown_in(one))) for one in scenes],
        "has_room": len(scenes) < MAX_SCENES,
        "scene": scene,
        "playing": playing,
        "is_gone": bool(asked and not scene),
        "deletion": _shredding_of(viewer, asked) if asked and not scene else last_deletion(viewer),
        "props": props.read(scenes, links),
        "threads": _threads(viewer, scenes, links),
        "limits": {"title": TITLE_LENGTH, "text": TEXT_LENGTH, "file": document.MAX_SIZE},
    }
    if scene:
        shown = _as_edited(scene, links)
        context |= {
            "shown": shown,
            "rank": scenes.index(scene) + 1,
            "has_clash": has_clash(scene.text),
            "pieces": preview.pieces(scene, links, squad_size),
            "unknown": preview.unknown(scene, links),
            "kinds": KINDS,
            "names": preview.names(links),
            "squad_size": squad_size,
            "characteristics": [house.name_of(key) for key in CHARACTERISTICS],
            "difficulties": [(name, house.threshold(key, squad_size)) for key, name in Difficulty.choices],
        }
    else:
        context["notes"] = mentions.to_edit(viewer, mission, "gm_notes")
    return render(request, "story/scenario.html", context)


def _threads(viewer: Viewer, scenes: list[Scene], links: Links) -> list[tuple[Dossier, str, bool]]:
    """The open ones, each with its address and whether the mission names it."""
    named = links.things_in(*scenes)
    threads = sequels.open_threads(viewer.campaign)[:MAX_THREADS]
    return [(one, known.address_of(viewer, known.key_of(one)), one in named) for one in threads]


def _as_edited(scene: Scene, links: Links) -> dict[str, Any]:
    """What an editor shows, and sends back as `seen`."""
    text = links.current_text(scene)
    return {"title": scene.title, "text": text, "links": links.after_edit(scene, text)}


def _shredding_of(viewer: Viewer, scene_id: int) -> Entry | None:
    latest = Entry.objects.filter(campaign=viewer.campaign, kind=Shredded.kind).in_force().reverse()[:MAX_SCENES]
    return next((one for one in latest if one.changes[0][:2] == [Scene._meta.label_lower, scene_id]), None)


@gm_write
def new_mission(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    title = request.POST.get("title", "").strip() or str(UNTITLED)
    (entry,) = execute(viewer, "draft", {"title": title}, request_key(request))
    return go_to(request, reverse("play:scenario", args=[viewer.campaign.slug, id_of_mission_made_by(entry)]))


@gm_write
def new_scene(request: HttpRequest, viewer: Viewer, pk: int) -> HttpResponse:
    mission, key = get_object_or_404(Mission.visible_to(viewer), pk=pk), request_key(request)
    thread = request.POST.get("thread")
    execute(viewer, "take-up-thread" if thread else "add-scene", {"mission": pk, "thread": thread}, key)
    return go_to(request, _address(mission, just_made(mission.scenes.all(), key)))


@gm_write
def add_document(request: HttpRequest, viewer: Viewer, pk: int) -> HttpResponse:
    """From a file, or from pasted text."""
    mission, key = get_object_or_404(Mission.visible_to(viewer), pk=pk), request_key(request)
    read = document.split(_text_of_file(request) if request.FILES else request.POST.get("text", ""))
    for _title, words in read.scenes:
        marks.read(words, viewer.campaign.house)  # Fills its cache now, rather than under the move's lock.
    data = {"mission": pk, "read": read, "pictures": _pictures_of(read), "blank": request.POST.get("blank")}
    execute(viewer, "add-document", data, key)
    return go_to(request, _address(mission, just_made(mission.scenes.all(), key)))


def _text_of_file(request: HttpRequest) -> str:
    if (text := document.decode(files.uploaded(request, document.MAX_SIZE))) is None:
        raise ValidationError(_("This file is not plain text. Paste its text here, or save it as Markdown."))
    return text


def _pictures_of(read: document.Document) -> dict[str, Picture]:
    if len(read.pictures) > MAX_PICTURES:
        raise ValidationError(_("A document may hold %s pictures at most.") % MAX_PICTURES)
    pictures = {}
    for name, data in read.pictures.items():
        with files.about(name):
            try:
                pictures[name] = Picture.of_file(base64.b64decode(data))
            except binascii.Error as error:
                raise ValidationError(_("This file is damaged, or cannot be read.")) from error
    return pictures


@gm_write
def save_scene(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """`edit-scene`, answered with what the scene now holds. See `autosave.js`."""
    check_not_shredded(Scene.visible_to(viewer), request.POST.get("scene", ""))
    execute(viewer, "edit-scene", request.POST)
    scene = get_object_or_404(Scene.visible_to(viewer), pk=request.POST["scene"])
    return JsonResponse(_as_edited(scene, Links.read(viewer.campaign, scene.mission)))
