"""A document is given as a PDF, or as a page that the browser prints: with `?html`, or when no PDF can be made."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.core.exceptions import ValidationError
from django.db.models import TextChoices
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from core import limits
from core.http import refusal
from core.printer import Printed, Printer, PrintingFailed, Progress
from core.text import slug

__all__ = ["Document", "Paper", "Printed", "Printer", "PrintingFailed", "Progress"]

# The tables' printer, always warm.
printer = Printer(queue=20, work=120, silence=30)
# For what anybody may ask with no account, so that no table waits for a stranger.
guest_printer = Printer(queue=2, work=20, silence=20, idle=60)
# For a long job, which shows its progress.
book_printer = Printer(queue=600, work=600, silence=120, idle=5)

_is_served = ContextVar("is_served", default=False)


class Paper(TextChoices):
    A4 = "a4", "A4"
    LETTER = "letter", "Letter"


@dataclass(frozen=True)
class Document:
    # It extends core/paper.html, and its context holds the `paper`.
    template: str
    context: dict[str, Any]
    # A static file that comes on top of paper.css.
    stylesheet: str = ""
    # Is given the page of each id. It may change the context and answer True, to have the document set again.
    refit: Callable[[dict[str, int]], bool] | None = None
    # For what many ask and is the same for all: the last few such PDFs are kept.
    is_kept: bool = False

    def pdf(self, printer: Printer = printer, progress: Progress | None = None) -> bytes:
        """Raises `PrintingFailed`."""
        while True:
            html = self.source()
            printed = _kept(printer, html) if self.is_kept else printer.render(html, progress)
            if not (self.refit and self.refit(printed.page_of)):
                return printed.content

    def source(self) -> str:
        """What WeasyPrint is given."""
        stylesheet = self.stylesheet and Path(str(finders.find(self.stylesheet))).as_uri()
        return render_to_string(self.template, self.context | {"stylesheet": stylesheet})

    def page(self, request: HttpRequest) -> str:
        browser = {"papers": [(paper, page_address(request, paper=paper.value)) for paper in Paper]}
        more = {"browser": browser, "stylesheet": self.stylesheet and static(self.stylesheet)}
        before = _is_served.set(True)
        try:
            return render_to_string(self.template, self.context | more)
        finally:
            _is_served.reset(before)


@lru_cache(maxsize=16)
def _kept(printer: Printer, html: str) -> Printed:
    return printer.render(html)


def picture(address: str, data_url: Callable[[], str]) -> str:
    """The `src` of a picture. The worker can fetch nothing, and the site's CSP refuses a `data:` address."""
    return address if _is_served.get() else data_url()


def page_address(request: HttpRequest, **changes: str) -> str:
    """The address of the same document, as a page."""
    query = request.GET.copy()
    for name, value in {"html": "", **changes}.items():
        query[name] = value
    return f"{request.path}?{query.urlencode()}"


def respond(
    request: HttpRequest, title: str, make: Callable[[str], Document], printer: Printer = printer
) -> HttpResponse:
    """`make` is given the paper that the address asks for. It may refuse with a `ValidationError`."""
    paper = request.GET.get("paper", Paper.A4).lower()
    if paper not in Paper.values:
        return refusal(request, [_("The paper is A4 or Letter.")], 400)
    limits.PRINTS.spend(limits.person(request))
    try:
        document = make(paper)
        if "html" in request.GET:
            return HttpResponse(document.page(request))
        return as_response(document.pdf(printer), title)
    except ValidationError as error:
        return refusal(request, error.messages)
    except PrintingFailed:
        return HttpResponseRedirect(page_address(request))


def as_response(content: bytes, title: str) -> HttpResponse:
    disposition = content_disposition_header(False, f"{slug(title) or 'trash'}.pdf")
    return HttpResponse(content, content_type="application/pdf", headers={"Content-Disposition": disposition})
