"""The builder for somebody with no account. It stores nothing, not even a session: the address is the character."""

from dataclasses import replace
from random import SystemRandom
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from campaigns.models import Campaign
from characters import address, faces, forms, printing
from characters.models import Character
from core import limits, pdf
from core.forms import faults_of
from core.http import is_htmx
from table.views.builder import carried_by, posted, show

# Never saved. It has the default house rules, and its name goes at the foot of the sheet.
NOWHERE = Campaign(name="T.R.A.S.H")
HOUSE = NOWHERE.house


def _page(request: HttpRequest, values: dict[str, Any], faults: list[str]) -> HttpResponse:
    form = forms.OpenBuilderForm(HOUSE, initial={"face": SystemRandom().randint(1, faces.MAX_FACE)} | values)
    context = {"is_new": True, "action": reverse("build"), "longest": address.MAX_LENGTH}
    return show(request, form, faults, "table/open_builder.html", **context)


def _filled(values: dict[str, Any]) -> forms.OpenBuilderForm:
    return forms.OpenBuilderForm(HOUSE, forms.starting_values(HOUSE) | values)


@require_http_methods(["GET", "HEAD", "POST"])
def build(request: HttpRequest) -> HttpResponse:
    limits.BUILDS.spend(limits.address(request))
    is_posted = request.method == "POST"
    values = posted(request) if is_posted else address.for_armoury(carried_by(request), HOUSE)
    if part := (request.POST if is_posted else request.GET).get("roll"):
        values |= forms.rolled(HOUSE, values, [], SystemRandom(), part=part)
    elif not is_posted:
        return _page(request, values, _filled(values).unreadable())
    if is_htmx(request):  # The script writes the address.
        return _page(request, values, [])
    try:
        query = address.write(values)
    except ValidationError as error:
        return _page(request, values, error.messages)
    if paper := request.POST.get("paper"):
        return redirect(f"{reverse('build_pdf')}?{'paper=letter&' * (paper == pdf.Paper.LETTER)}{query}")
    return redirect(f"{reverse('build')}?{query}")


@require_POST
def tally(request: HttpRequest) -> HttpResponse:
    limits.TALLIES.spend(limits.address(request))
    return render(request, "characters/tally.html", {"form": forms.OpenBuilderForm(HOUSE, request.POST)})


@require_safe
def sheet_pdf(request: HttpRequest) -> HttpResponse:
    """Blank, if the address holds no character."""
    limits.BUILDS.spend(limits.address(request))
    carried = carried_by(request)
    if not address.holds_a_character(carried):
        return _printed(request, _("Blank sheet"), None)
    values = address.for_armoury(carried, HOUSE)
    form = _filled(values)
    if not form.is_valid():
        return _page(request, values, faults_of(form))
    character = form.character(NOWHERE)
    return _printed(request, character.name, character)


def _printed(request: HttpRequest, title: str, character: Character | None) -> HttpResponse:
    def sheet(paper: str) -> pdf.Document:
        return replace(printing.sheets(NOWHERE, [character], paper), is_kept=character is None)

    return pdf.respond(request, title, sheet, pdf.guest_printer)
