"""A document that takes a while to print: with `?progress`, its PDF is made by a job."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import IO

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from core import jobs, limits, pdf

# How much of the whole is done once the document is read, then once its pages are laid out.
READ, LAID_OUT = 0.1, 0.8


@dataclass(frozen=True)
class Book(pdf.Document):
    """A document that can guess its length, so that the bar knows where its end is."""

    pages: int = 1


def respond(
    request: HttpRequest, title: str, name: str, make: Callable[[str, jobs.Tell], pdf.Document]
) -> HttpResponse:
    """As `pdf.respond`. `title` heads the job's page."""
    paper = request.GET.get("paper", pdf.Paper.A4).lower()
    if not jobs.is_wanted(request) or "html" in request.GET or paper not in pdf.Paper.values:
        return pdf.respond(request, name, lambda paper: make(paper, jobs.silently))
    asker, as_a_page = limits.person(request), pdf.page_address(request)
    limits.PRINTS.spend(asker)

    def work(output: IO[bytes], tell: jobs.Tell) -> jobs.File | str:
        document = make(paper, jobs.part(tell, 0, READ))
        pages = document.pages if isinstance(document, Book) else None
        tell(_("Waiting for the printer…"), pages and READ)
        try:
            output.write(document.pdf(progress=_page_by_page(tell, pages), asker=asker))
        except pdf.PrintingFailed:
            return as_a_page
        return jobs.File(pdf.file_name(name), "application/pdf")

    return jobs.start(request, title, work)


def _page_by_page(tell: jobs.Tell, expected: int | None) -> pdf.Progress:
    last, is_first_pass = 0, True

    def progress(page: int) -> None:
        nonlocal last, is_first_pass
        if is_first_pass := is_first_pass and page > last:
            last = page
            tell(_("Setting page %s…") % page, expected and READ + (LAID_OUT - READ) * min(1, page / expected))
        else:
            tell(_("Binding %s pages…") % last, expected and LAID_OUT)

    return progress
