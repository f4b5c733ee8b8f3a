from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from campaigns.access import viewer_or_404
from characters.models import Character, Status
from review.debrief import debrief
from sessions.models import Mission


def _choices(npcs: dict[int, Character], cast: dict[int, int]) -> list[tuple[Character, int]]:
    """Those on file and those already in the plan, each with how many of it the plan has."""
    return [(npc, cast.get(pk, 0)) for pk, npc in npcs.items() if npc.status == Status.RESERVE or pk in cast]


@require_safe
def every_mission(request: HttpRequest, slug: str) -> HttpResponse:
    played = Mission.visible_to(viewer_or_404(request, slug)).exclude(status=Mission.Status.DRAFT)
    return render(request, "review/missions.html", {"missions": played.reverse().prefetch_related("sessions")})


@require_safe
def mission(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    found = get_object_or_404(Mission.visible_to(viewer), pk=pk)
    npcs = Character.visible_to(viewer).filter(is_npc=True).in_bulk()
    plans = [
        (plan, [(npcs.get(pk), number) for pk, number in plan.cast], _choices(npcs, dict(plan.cast)))
        for plan in (found.plans.all() if viewer.is_gm else ())
    ]
    context: dict[str, Any] = {
        "mission": found,
        "plans": plans,
        "npcs": _choices(npcs, {}),
    }
    if not found.is_draft:
        context["debrief"] = debrief(viewer, found)
    return render(request, "review/mission.html", context)
