from collections.abc import Callable, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import Viewer, gm_or_404, viewer_or_404
from characters import forms, printing
from characters.models import Character, Item, Status
from core import pdf
from core.http import refusal


def character_or_404(viewer: Viewer, pk: int) -> Character:
    return get_object_or_404(Character.visible_to(viewer).prefetch_related("items"), pk=pk)


def _gear_context(viewer: Viewer) -> dict[str, Any]:
    return {
        "squad": Character.visible_to(viewer).filter(status=Status.SQUAD).prefetch_related("items"),
        "gear_form": forms.TypedGearForm(viewer.campaign),
    }


@require_safe
def sheet(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    character = character_or_404(viewer, pk)
    is_mine = viewer.controls(character)
    context = {
        "character": character,
        "is_mine": is_mine,
        "is_usable": is_mine and character.is_alive,
        **_gear_context(viewer),
    }
    return render(request, "characters/sheet.html", context)


@require_safe
def files(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = gm_or_404(request, slug)
    everybody = Character.visible_to(viewer)
    context = {
        "reserve": everybody.filter(is_npc=False, status=Status.RESERVE),
        "npcs": everybody.filter(is_npc=True).exclude(status=Status.DEAD),
        "archives": everybody.filter(status__in=[Status.RETIRED, Status.DEAD]).order_by("is_npc", "-pk"),
    }
    return render(request, "characters/files.html", context)


@require_safe
def loot(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    has_something = Q(griffes__gt=0) | Exists(Item.objects.filter(carrier=OuterRef("pk")))
    bodies = Character.visible_to(viewer).filter(has_something, status=Status.DEAD).prefetch_related("items")
    context = {
        "stash": Item.visible_to(viewer).filter(carrier=None),
        "bodies": bodies.reverse(),
        **_gear_context(viewer),
    }
    return render(request, "characters/loot.html", context)


@require_POST
def tally(request: HttpRequest, slug: str) -> HttpResponse:
    """The builder's running figures. It stores nothing."""
    viewer = viewer_or_404(request, slug)
    form_class = forms.NpcBuilderForm if "npc" in request.GET else forms.BuilderForm
    form = form_class(viewer.campaign, request.POST)
    if request.GET.get("character", "").isdecimal():
        form.awarded_points = character_or_404(viewer, int(request.GET["character"][:18])).awarded_points
    return render(request, "characters/tally.html", {"form": form})


def _print(
    request: HttpRequest, viewer: Viewer, title: str, characters: Callable[[], Sequence[Character | None]]
) -> HttpResponse:
    paper = request.GET.get("paper", pdf.Paper.A4).lower()
    if paper not in pdf.Paper.values:
        return refusal(request, [_("The paper is A4 or Letter.")], 400)
    try:
        return pdf.pdf_response(printing.sheets(viewer.campaign, characters(), paper), title)
    except ValidationError as error:
        return refusal(request, error.messages, 503 if isinstance(error, pdf.PrintingFailed) else 422)


@require_safe
def sheet_pdf(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    character = character_or_404(viewer, pk)
    return _print(request, viewer, character.name, lambda: [character])


@require_safe
def squad_pdf(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    return _print(request, viewer, slug, lambda: printing.living(viewer, with_reserve="reserve" in request.GET))


@require_safe
def blank_pdf(request: HttpRequest, slug: str) -> HttpResponse:
    return _print(request, viewer_or_404(request, slug), _("Blank sheet"), lambda: [None])
