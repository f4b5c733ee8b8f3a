from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from campaigns.access import gm_or_404
from core.text import whole_number
from sessions.models import Mission
from story.pot_plot import plot
from story.run_through import RunThrough, own_troupe, typical_troupe
from story.squads import LIKELY_SQUAD, USUAL_SQUADS


@require_safe
def page(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    """`?squad=N` takes a typical squad, `?part=N` the best N of it, and each `?skip=SCENE-N` leaves a roll out."""
    viewer = gm_or_404(request, slug)
    campaign, mission = viewer.campaign, get_object_or_404(Mission.visible_to(viewer), pk=pk)
    own, size = own_troupe(campaign, mission), whole_number(request.GET.get("squad", ""))
    troupe = typical_troupe(campaign, size) if size in USUAL_SQUADS else own or typical_troupe(campaign, LIKELY_SQUAD)
    parts, asked = range(len(troupe.builds) - 1, 0, -1), whole_number(request.GET.get("part", ""))
    part = asked if asked in parts else None
    context: dict[str, Any] = {
        "mission": mission,
        "troupe": troupe,
        "has_squad": own is not None,
        "sizes": USUAL_SQUADS,
        "parts": parts,
        "part": part,
    }
    try:
        run = RunThrough(campaign, mission, troupe, part, set(request.GET.getlist("skip")))
    except ValidationError as error:
        context["faults"] = error.messages
    else:
        context |= {
            "run": run,
            "plot": plot(run.played) if run.played.outcomes else None,
            "has_lines": bool(run.other_fights) or any(scene.lines for scene in run.scenes),
        }
    return render(request, "story/rehearsal.html", context)
