from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from campaigns.access import gm_or_404
from core import long_print
from sessions.models import Mission
from story import booklet


@require_safe
def booklet_pdf(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    viewer = gm_or_404(request, slug)
    mission = get_object_or_404(Mission.visible_to(viewer), pk=pk)
    return long_print.respond(
        request, mission.title, mission.title, lambda paper, tell: booklet.document(viewer.campaign, mission, paper)
    )
