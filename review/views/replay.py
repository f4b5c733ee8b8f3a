from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from campaigns.access import viewer_or_404
from core.text import whole_number
from review import chart, replay, scenes, story
from review.names import Names
from sessions.bowls import ShownBowls
from sessions.models import Session
from story import mentions


@require_safe
def page(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    session = get_object_or_404(Session.visible_to(viewer), pk=pk)
    whole = mentions.with_links(viewer, story.read_whole(viewer.campaign, mission=session.mission))
    entries = [line for line in whole if line.session_id == session.pk]
    if not entries:
        raise Http404
    step = min(max(whole_number(request.GET.get("step", "")), 1), len(entries))
    current, pool = entries[step - 1], replay.pools(entries)[step - 1]
    so_far = [line for line in whole if line.sequence <= current.sequence]
    day = timezone.localdate(current.time)
    context = {
        "session": session,
        "step": step,
        "steps": len(entries),
        "shown": [current],
        "scene": next(reversed(scenes.chapters(so_far)), None),
        "other_day": None if day == timezone.localdate(session.opened_at) else day,
        "bowls": ShownBowls(pool),
        "squad": replay.squad_at(viewer, current.sequence),
        "fight": replay.fight_after(viewer, so_far),
        "chart": chart.pool_chart(entries, Names(viewer.campaign), step - 1),
    }
    return render(request, "review/replay.html", context)
