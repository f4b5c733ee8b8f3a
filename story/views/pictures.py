"""Dossiers' pictures, for those who know of them, and portraits, for those who may not open the sheet."""

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_safe

from campaigns.access import Role, Viewer, viewer_or_404
from campaigns.models import Campaign
from characters.models import Character, Portrait, Status
from story.known import known_npcs
from story.models import Dossier, Picture


@require_safe
def picture(request: HttpRequest, slug: str, digest: str) -> HttpResponse:
    return send(request, viewer_or_404(request, slug), digest)


@require_safe
def screen_picture(request: HttpRequest, token: str, digest: str) -> HttpResponse:
    return send(request, _screen(token), digest)


def send(request: HttpRequest, viewer: Viewer, digest: str) -> HttpResponse:
    found = Picture.objects.filter(digest=digest, dossiers__in=Dossier.visible_to(viewer)).defer("jpeg").first()
    if found is None:
        raise Http404
    return _revocable(request, digest, found)


@require_safe
def npc_portrait(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    return _send_portrait(request, viewer_or_404(request, slug), pk)


@require_safe
def screen_portrait(request: HttpRequest, token: str, pk: int) -> HttpResponse:
    return _send_portrait(request, _screen(token), pk)


def _send_portrait(request: HttpRequest, viewer: Viewer, pk: int) -> HttpResponse:
    known = Q(pk__in=Character.visible_to(viewer)) | Q(status=Status.ENGAGED) | Q(pk__in=known_npcs(viewer))
    found = get_object_or_404(viewer.campaign.characters.filter(known), pk=pk)
    if found.portrait is None:
        raise Http404
    return _revocable(request, str(found.portrait_id), found.portrait)


def _screen(token: str) -> Viewer:
    return Viewer(get_object_or_404(Campaign, screen_token=token), Role.SCREEN)


def _revocable(request: HttpRequest, version: str, row: Picture | Portrait) -> HttpResponse:
    """The browser keeps it but asks each time, so that an undo takes it back."""
    tag = f'"{version}"'
    response = get_conditional_response(request, tag) or HttpResponse(bytes(row.jpeg), content_type="image/jpeg")
    response["ETag"], response["Cache-Control"] = tag, "private, no-cache"
    return response
