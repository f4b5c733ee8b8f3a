from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from campaigns.access import viewer_or_404
from core import pdf
from review import debrief
from review.story import played_missions
from sessions.models import Mission


@require_safe
def every_mission(request: HttpRequest, slug: str) -> HttpResponse:
    played = played_missions(viewer_or_404(request, slug))
    return render(request, "review/missions.html", {"missions": played.reverse().prefetch_related("sessions")})


@require_safe
def mission(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    found = get_object_or_404(Mission.visible_to(viewer), pk=pk)
    context: dict[str, Any] = {"mission": found}
    if not found.is_draft:
        context["debrief"] = debrief.debrief(viewer, found)
    return render(request, "review/mission.html", context)


@require_safe
def report(request: HttpRequest, slug: str, pk: int | None = None) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    visible = Mission.visible_to(viewer)
    missions = list(visible) if pk is None else [get_object_or_404(visible, pk=pk)]
    return pdf.respond(
        request,
        slug if pk is None else missions[0].title,
        lambda paper: debrief.report(viewer, missions, paper, for_gm="gm" in request.GET),
    )
