from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import Viewer, viewer_or_404
from characters import faces, forms, printing
from characters.models import Character
from core import pdf
from core.text import whole_number


def character_or_404(viewer: Viewer, pk: int) -> Character:
    return get_object_or_404(Character.visible_to(viewer).prefetch_related("items"), pk=pk)


@require_POST
def tally(request: HttpRequest, slug: str) -> HttpResponse:
    """The builder's running figures. It stores nothing."""
    viewer = viewer_or_404(request, slug)
    form_class = forms.NpcBuilderForm if "npc" in request.GET else forms.BuilderForm
    form = form_class(viewer.campaign.house, request.POST)
    if pk := whole_number(request.GET.get("character", "")):
        form.awarded_points = character_or_404(viewer, pk).awarded_points
    return render(request, "characters/tally.html", {"form": form})


@require_safe
def portrait(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    return portrait_of(get_object_or_404(Character.visible_to(viewer) | Character.on_offer(viewer.campaign), pk=pk))


def portrait_of(character: Character) -> HttpResponse:
    found = character.portrait
    if found is None:
        raise Http404
    # Its address changes with the picture.
    return HttpResponse(
        bytes(found.jpeg), content_type="image/jpeg", headers={"Cache-Control": "private, max-age=86400"}
    )


@require_safe
def face(request: HttpRequest, drawing: str) -> HttpResponse:
    """It belongs to no campaign, so anybody may have it."""
    if (svg := faces.svg(drawing)) is None:
        raise Http404
    return HttpResponse(svg, content_type="image/svg+xml", headers={"Cache-Control": "public, max-age=604800"})


@require_safe
def sheet_pdf(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    character = character_or_404(viewer, pk)
    return pdf.respond(request, character.name, lambda paper: printing.sheets(viewer.campaign, [character], paper))


@require_safe
def squad_pdf(request: HttpRequest, slug: str) -> HttpResponse:
    viewer, with_reserve = viewer_or_404(request, slug), "reserve" in request.GET
    return pdf.respond(
        request,
        slug,
        lambda paper: printing.sheets(viewer.campaign, printing.living(viewer, with_reserve=with_reserve), paper),
    )


@require_safe
def blank_pdf(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = viewer_or_404(request, slug).campaign
    return pdf.respond(request, _("Blank sheet"), lambda paper: printing.sheets(campaign, [None], paper))
