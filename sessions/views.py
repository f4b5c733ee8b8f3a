"""The address of every move: make it, then go back to the page."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.access import gm_or_404, untraced_viewer_or_404, viewer_or_404
from core import live
from core.errors import Refusal
from core.http import go_back, refusal
from core.keys import request_key
from sessions.engine.declaration import MOVES, execute


@require_POST
def make(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    if MOVES[name].is_anonymous:
        viewer = untraced_viewer_or_404(request, slug)
    else:
        viewer = (viewer_or_404 if MOVES[name].players else gm_or_404)(request, slug)
    version = live.version()
    try:
        execute(viewer, name, request.POST, request_key(request))
    except Refusal as refused:
        return refusal(request, refused.messages, refused.status, code=refused.code)
    if "X-Live" in request.headers:  # The page's stream brings the result.
        return HttpResponse(status=204, headers={"X-Version": version})
    return go_back(request, reverse("play:table", args=[slug]))
