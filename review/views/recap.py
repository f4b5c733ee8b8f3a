from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from campaigns.access import viewer_or_404
from review.recap import past, telling
from review.recap.slides import as_text
from sessions.models import Session
from sessions.models.mission import RECAP_LENGTH


@require_safe
def recap(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    sessions = Session.visible_to(viewer).select_related("mission").order_by("mission__number", "number")
    session = get_object_or_404(sessions, pk=pk)
    is_latest = session.is_open or session == sessions.filter(is_open=False).last()
    story = past.read(viewer.campaign, session, is_latest=is_latest).seen_by(viewer)
    slides = telling.slides(story)
    context = {"session": session, "slides": slides, "asides": telling.asides(story), "limit": RECAP_LENGTH}
    return render(request, "review/recap.html", context | {"text": session.recap or as_text(slides)})
