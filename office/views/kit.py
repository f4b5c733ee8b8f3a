from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from campaigns.access import gm_or_404
from core import long_print
from core.forms import faults_of
from core.http import refusal
from office import kit


@require_safe
def kit_page(request: HttpRequest, slug: str) -> HttpResponse:
    missions = kit.with_a_scenario(gm_or_404(request, slug))
    return render(
        request, "office/kit_parts.html", {"parts": {part.value: part for part in kit.Part}, "missions": missions}
    )


@require_safe
def kit_pdf(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = gm_or_404(request, slug)
    choice = kit.Choice(viewer, request.GET)
    if not choice.is_valid():
        return refusal(request, faults_of(choice))
    parts, mission = choice.cleaned_data["part"], choice.cleaned_data["mission"]
    return long_print.respond(
        request, _("The convention kit"), f"{slug}-kit", lambda paper, tell: kit.document(viewer, paper, parts, mission)
    )
