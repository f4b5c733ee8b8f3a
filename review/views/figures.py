from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from campaigns.access import viewer_or_404
from characters.models import Character
from core import pdf
from core.http import is_htmx, latest_unless_all
from core.text import whole_number
from review import career, chart, counting, debrief, memorial, replay, scenes, story
from review.names import Names
from sessions.bowls import ShownBowls
from sessions.models import Mission, Session
from story import mentions


@require_safe
def replay_page(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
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


@require_safe
def report(request: HttpRequest, slug: str, pk: int | None = None) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    missions = [get_object_or_404(Mission.visible_to(viewer), pk=pk)] if pk else list(Mission.visible_to(viewer))
    return pdf.respond(
        request,
        missions[0].title if pk else slug,
        lambda paper: debrief.report(viewer, missions, paper, for_gm="gm" in request.GET),
    )


@require_safe
def numbers(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    missions = Mission.visible_to(viewer).exclude(status=Mission.Status.DRAFT)
    chosen = missions.filter(pk=whole_number(request.GET.get("mission", ""))).first()
    found = counting.numbers(viewer, chosen)
    return render(request, "review/numbers.html", {"numbers": found, "missions": missions, "chosen": chosen})


@require_safe
def memorial_page(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    deaths, more = latest_unless_all(request, memorial.deaths_seen_by(viewer))
    context = {"graves": memorial.graves(viewer, deaths), "more": more, "lines": memorial.lines(viewer)}
    return render(request, "review/memorial.html", context)


@require_safe
@never_cache
def career_page(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    """The sheet asks for the record alone."""
    viewer = viewer_or_404(request, slug)
    character = get_object_or_404(Character.visible_to(viewer), pk=pk, is_npc=False)
    template = "review/career.html#record" if is_htmx(request) else "review/career.html"
    return render(request, template, {"character": character, "career": career.of(viewer, character)})


@require_safe
def certificate(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    grave = next(
        iter(memorial.graves(viewer, memorial.deaths_seen_by(viewer).filter(character=whole_number(str(pk))))), None
    )
    if grave is None:
        raise Http404

    def make(paper: str) -> pdf.Document:
        context = {"campaign": viewer.campaign, "paper": paper, "grave": grave}
        return pdf.Document("review/certificate.html", context)

    return pdf.respond(request, grave["character"].name, make)
