"""A dossier's picture, for those who know of the dossier."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_safe

from campaigns.access import Role, Viewer, viewer_or_404
from campaigns.models import Campaign
from characters.models import Portrait
from story.models import Dossier, Picture


@require_safe
def picture(request: HttpRequest, slug: str, digest: str) -> HttpResponse:
    return send(request, viewer_or_404(request, slug), digest)


@require_safe
def screen_picture(request: HttpRequest, token: str, digest: str) -> HttpResponse:
    return send(request, Viewer(get_object_or_404(Campaign, screen_token=token), Role.SCREEN), digest)


def send(request: HttpRequest, viewer: Viewer, digest: str) -> HttpResponse:
    found = Picture.objects.filter(digest=digest, dossiers__in=Dossier.visible_to(viewer)).defer("jpeg").first()
    if found is None:
        raise Http404
    return revocable(request, digest, found)


def revocable(request: HttpRequest, version: str, row: Picture | Portrait) -> HttpResponse:
    """The browser keeps it but asks each time, so that an undo takes it back."""
    tag = f'"{version}"'
    response = get_conditional_response(request, tag) or HttpResponse(bytes(row.jpeg), content_type="image/jpeg")
    response["ETag"], response["Cache-Control"] = tag, "private, no-cache"
    return response
