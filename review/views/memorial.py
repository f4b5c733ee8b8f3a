from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from campaigns.access import viewer_or_404
from characters.models import Character
from core import pdf
from core.http import latest_unless_all
from review import memorial


@require_safe
def page(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    deaths, more = latest_unless_all(request, memorial.deaths_seen_by(viewer))
    context = {"graves": memorial.graves(viewer, deaths), "more": more, "lines": memorial.lines(viewer)}
    return render(request, "review/memorial.html", context)


@require_safe
def certificate(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    character = get_object_or_404(Character.visible_to(viewer), pk=pk)
    (grave,) = memorial.graves(viewer, [get_object_or_404(memorial.deaths_seen_by(viewer), character=character)])

    def make(paper: str) -> pdf.Document:
        context = {"campaign": viewer.campaign, "paper": paper, "grave": grave}
        return pdf.Document("review/certificate.html", context)

    return pdf.respond(request, character.name, make)
