"""The GM's dossiers, and what a player keeps of all that they were shown."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from campaigns.access import Viewer, gm_or_404, viewer_or_404
from campaigns.models import Seat
from campaigns.models.campaign import NOTES_LENGTH
from core import files, pictures
from core.http import go_back
from core.keys import request_key
from core.text import fold
from sessions.engine.declaration import execute
from story import mentions
from story.links import Links
from story.merging import has_clash
from story.models import Dossier, Picture, Scene, Showing
from story.models.dossier import PICTURE_SIDE, TEXT_LENGTH
from story.views.answers import check_not_shredded, gm_write, go_to, just_made, last_deletion

SHELVES = {
    Dossier.Kind.PERSON: gettext_lazy("People"),
    Dossier.Kind.PLACE: gettext_lazy("Places"),
    Dossier.Kind.CLUE: gettext_lazy("Clues"),
    Dossier.Kind.THREAD: gettext_lazy("Threads"),
}


def _dossiers(viewer: Viewer) -> "QuerySet[Dossier]":
    return Dossier.visible_to(viewer).select_related("picture").defer("picture__jpeg")


def _knowers(dossier: Dossier, seats: Iterable[Seat]) -> list[Seat]:
    return [seat for seat in seats if seat.pk in dossier.seat_ids]


@require_safe
def every_dossier(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    seats = list(viewer.campaign.present_seats) if viewer.is_gm else []
    dossiers = sorted(_dossiers(viewer), key=lambda one: fold(one.name))
    shelves = [
        (title, found)
        for kind, title in SHELVES.items()
        if (found := [(one, _knowers(one, seats)) for one in dossiers if one.kind == kind])
    ]
    if not viewer.is_gm:
        return render(request, "story/kept.html", {"shelves": shelves, **_shown_to(viewer)})
    context = {"shelves": shelves, "seats": seats, "kinds": Dossier.Kind.choices, "deletion": last_deletion(viewer)}
    return render(request, "story/dossiers.html", context)


def _shown_to(viewer: Viewer) -> dict[str, Any]:
    """Each once. Passages are in the order in which they were read, under their missions, the latest first."""
    showings = list(Showing.visible_to(viewer).filter(dossier=None).select_related("mission", "npc"))
    passages = [
        (mission, list(dict.fromkeys(one.text for one in read)))
        for mission, read in groupby((one for one in showings if one.text), key=lambda one: one.mission)
    ]
    npcs = dict.fromkeys(one.npc for one in showings if one.npc and not one.npc.void)
    return {"passages": passages[::-1], "npcs": list(npcs)}


@require_safe
def page(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    viewer = gm_or_404(request, slug)
    dossier = get_object_or_404(_dossiers(viewer), pk=pk)
    seats = list(viewer.campaign.present_seats)
    context = {
        "dossier": dossier,
        "shown": _as_edited(viewer, dossier),
        "has_clash": has_clash(dossier.text) or has_clash(dossier.gm_notes),
        "kinds": Dossier.Kind.choices,
        "seats": seats,
        "knowers": _knowers(dossier, seats),
        "scenes": _scenes_naming(viewer, dossier),
        "limits": {"text": TEXT_LENGTH, "notes": NOTES_LENGTH, "file": pictures.MAX_SIZE, "side": PICTURE_SIDE},
    }
    return render(request, "story/dossier.html", context)


def _as_edited(viewer: Viewer, dossier: Dossier) -> dict[str, str]:
    texts = {field: mentions.to_edit(viewer, dossier, field) for field in ("text", "gm_notes")}
    return {"name": dossier.name, "kind": dossier.kind, **texts}


def _scenes_naming(viewer: Viewer, dossier: Dossier) -> list[Scene]:
    """Of the missions that are still to be played."""
    found = []
    for mission in viewer.campaign.missions.filter(status__in=["draft", "running"]).prefetch_related("scenes"):
        links = Links.read(viewer.campaign, mission)
        found += [scene for scene in mission.scenes.all() if dossier in links.things_in(scene)]
    return found


@gm_write
def new(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    key = request_key(request)
    execute(viewer, "add-dossier", request.POST, key)
    made = just_made(Dossier.visible_to(viewer), key)
    return go_to(request, reverse("play:dossier", args=[viewer.campaign.slug, made.pk if made else 0]))


@gm_write
def save(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """`edit-dossier`, answered with what the dossier now holds. See `autosave.js`."""
    check_not_shredded(Dossier.visible_to(viewer), request.POST.get("dossier", ""))
    execute(viewer, "edit-dossier", request.POST)
    return JsonResponse(_as_edited(viewer, get_object_or_404(Dossier.visible_to(viewer), pk=request.POST["dossier"])))


@gm_write
def set_picture(request: HttpRequest, viewer: Viewer, pk: int) -> HttpResponse:
    picture = None if "remove" in request.POST else Picture.of_file(files.uploaded(request, pictures.MAX_SIZE))
    execute(viewer, "dossier-picture", {"dossier": pk, "picture": picture})
    return go_back(request, reverse("play:dossier", args=[viewer.campaign.slug, pk]))


@gm_write
def shred(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Its page is gone, so this leads to the list, which offers to undo it."""
    execute(viewer, "shred", request.POST, request_key(request))
    return go_to(request, reverse("play:dossiers", args=[viewer.campaign.slug]))
