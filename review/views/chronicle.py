from typing import IO

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from campaigns.access import viewer_or_404
from characters.models import Character, Status
from core import jobs, limits, long_print, pdf
from core.http import refusal
from review.chronicle import book, reader, vault
from review.story import played_missions


@require_safe
def page(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    context = {
        "missions": played_missions(viewer).count(),
        "squad": Character.visible_to(viewer).filter(is_npc=False, status=Status.SQUAD)[:6],
    }
    return render(request, "review/chronicle/page.html", context)


@require_safe
def as_book(request: HttpRequest, slug: str) -> HttpResponse:
    viewer, version = viewer_or_404(request, slug), _version(request)

    def make(paper: str, tell: jobs.Tell) -> pdf.Document:
        return book.document(reader.read(viewer, version, tell), paper)

    return long_print.respond(request, _("The chronicle"), version.file_name(viewer), make)


@require_safe
def as_vault(request: HttpRequest, slug: str) -> HttpResponseBase:
    viewer, version = viewer_or_404(request, slug), _version(request)
    limits.PRINTS.spend(limits.person(request))
    made = jobs.File(f"{version.file_name(viewer)}.zip", "application/zip")

    def write(output: IO[bytes], tell: jobs.Tell) -> None:
        vault.write(reader.read(viewer, version, jobs.part(tell, 0, 0.7)), output, jobs.part(tell, 0.7, 1))

    try:
        return jobs.give(request, _("The chronicle"), made, write)
    except ValidationError as error:
        return refusal(request, error.messages)


def _version(request: HttpRequest) -> reader.Version:
    return reader.Version(for_gm="gm" in request.GET, with_titles="titles" in request.GET)
