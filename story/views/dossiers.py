"""Writing a dossier. `review.archives` is where it is read."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from campaigns.access import Viewer, gm_or_404
from campaigns.models.campaign import NOTES_LENGTH
from core import files, pictures
from core.http import go_back, go_to
from core.keys import request_key
from sessions.engine.declaration import execute
from story import known, mentions
from story.merging import has_clash
from story.models import Dossier, Picture
from story.models.dossier import PICTURE_SIDE, TEXT_LENGTH
from story.views.answers import check_not_shredded, gm_write, just_made


@require_safe
def page(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    viewer = gm_or_404(request, slug)
    dossier = get_object_or_404(Dossier.visible_to(viewer).select_related("picture").defer("picture__jpeg"), pk=pk)
    context = {
        "dossier": dossier,
        "shown": _as_edited(viewer, dossier),
        "has_clash": has_clash(dossier.text) or has_clash(dossier.gm_notes),
        "kinds": Dossier.Kind.choices,
        "seats": list(viewer.campaign.present_seats),
        "record_url": known.address_of(viewer, known.key_of(dossier)),
        "limits": {"text": TEXT_LENGTH, "notes": NOTES_LENGTH, "file": pictures.MAX_SIZE, "side": PICTURE_SIDE},
    }
    return render(request, "story/dossier.html", context)


def _as_edited(viewer: Viewer, dossier: Dossier) -> dict[str, str]:
    texts = {field: mentions.to_edit(viewer, dossier, field) for field in ("text", "gm_notes")}
    return {"name": dossier.name, "kind": dossier.kind, **texts}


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
    return go_to(request, reverse("play:archives", args=[viewer.campaign.slug]))
