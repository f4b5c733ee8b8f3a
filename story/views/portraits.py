"""Portraits for those who may not open the sheet: an NPC's for players, and anybody's for the room's screen."""

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from campaigns.access import Role, Viewer, viewer_or_404
from campaigns.models import Campaign
from characters.models import Character, Status
from story.known import known_npcs
from story.views.pictures import revocable


@require_safe
def npc_portrait(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    return _send(request, viewer_or_404(request, slug), pk)


@require_safe
def screen_portrait(request: HttpRequest, token: str, pk: int) -> HttpResponse:
    return _send(request, Viewer(get_object_or_404(Campaign, screen_token=token), Role.SCREEN), pk)


def _send(request: HttpRequest, viewer: Viewer, pk: int) -> HttpResponse:
    known = Q(pk__in=Character.visible_to(viewer)) | Q(status=Status.ENGAGED) | Q(pk__in=known_npcs(viewer))
    found = get_object_or_404(viewer.campaign.characters.filter(known), pk=pk)
    if found.portrait is None:
        raise Http404
    return revocable(request, str(found.portrait_id), found.portrait)
