"""A document is given as a PDF, or as a page that the browser prints: with `?html`, or when no PDF can be made."""

import base64
import math
import posixpath
import re
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from dataclasses import dataclass
from enum import Enum, auto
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

from core import limits, queues
from core.http import refusal
from core.printer import Printed, Printer, PrintingFailed, Progress
from core.text import slug

__all__ = ["Document", "Paper", "Printed", "Printer", "PrintingFailed", "Progress"]

# A document goes to a printer by its size, so that a small one never waits for a large one. Only the first stays warm:
# a worker keeps the memory of its largest document until it leaves.
printer = Printer(queue=20, work=120, silence=30)
kit_printer = Printer(queue=120, work=300, silence=60, idle=20)
book_printer = Printer(queue=600, work=600, silence=120, idle=2)
# With the most that each takes, in characters of HTML. A sheet has about 7,000, and a kit for four 70,000.
PRINTERS = {printer: 20_000, kit_printer: 200_000, book_printer: math.inf}
# For what anybody may ask with no account, so that no table waits for a stranger.
guest_printer = Printer(queue=2, work=60, silence=20, idle=60)

_PICTURE = re.compile(r"data:image/jpeg;base64,[\w+/=]+")
# A character of a picture is about this many times less work than one of text.
_PICTURE_RATIO = 100

# Not `mimetypes`, which on Windows believes the registry.
_KINDS = {".css": "text/css;charset=utf-8", ".js": "text/javascript", ".svg": "image/svg+xml"}


class _Form(Enum):
    SOURCE, PAGE, FILE = auto(), auto(), auto()


# Which is being rendered. Templates include one another with `only`, so their context cannot carry it.
_form = ContextVar("form", default=_Form.SOURCE)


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

    def pdf(self, printer: Printer | None = None, progress: Progress | None = None, asker: Hashable = None) -> bytes:
        """Raises `PrintingFailed`."""
        while True:
            html = self.source()
            printer = printer or printer_for(html)
            try:
                # One person has one place in a printer's queue, so that thirty sheets do not go before another's one.
                with queues.turn(printer, asker, seconds=3 * printer.queue):
                    printed = _kept(printer, html) if self.is_kept else printer.render(html, progress)
            except TimeoutError as error:
                raise PrintingFailed from error
            if not (self.refit and self.refit(printed.page_of)):
                return printed.content

    def source(self) -> str:
        """What WeasyPrint is given."""
        stylesheet = self.stylesheet and Path(str(finders.find(self.stylesheet))).as_uri()
        return render_to_string(self.template, self.context | {"stylesheet": stylesheet})

    def page(self, request: HttpRequest) -> str:
        return self._for_browser(_Form.PAGE, static, [(one, page_address(request, paper=one.value)) for one in Paper])

    def file(self) -> str:
        """The page with its styles, fonts and pictures inside it, which needs no server."""
        return self._for_browser(_Form.FILE, _data_url, [])

    def _for_browser(self, form: _Form, address: Callable[[str], str], papers: list[tuple[Paper, str]]) -> str:
        styles = ["css/paper-browser.css", f"css/paper-{self.context['paper']}.css", self.stylesheet]
        browser = {
            "icon": address("icon.svg"),
            "styles": [address(name) for name in styles if name],
            "script": address("js/paper.js"),
            "papers": papers,
        }
        before = _form.set(form)
        try:
            return render_to_string(self.template, self.context | {"browser": browser})
        finally:
            _form.reset(before)


def printer_for(html: str) -> Printer:
    text = len(_PICTURE.sub("", html))
    size = text + (len(html) - text) / _PICTURE_RATIO
    return next(printer for printer, most in PRINTERS.items() if size <= most)


def _data_url(name: str) -> str:
    """Of a static file, with those that a stylesheet names inside it."""

    def inside(named: re.Match[bytes]) -> bytes:
        other = posixpath.normpath(posixpath.join(posixpath.dirname(name), named[1].decode()))
        return f'url("{_data_url(other)}")'.encode()

    path = Path(str(finders.find(name)))
    content = re.sub(rb'url\("([^":]+)"\)', inside, path.read_bytes()) if path.suffix == ".css" else path.read_bytes()
    kind = _KINDS.get(path.suffix, "application/octet-stream")
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


@lru_cache(maxsize=16)
def _kept(printer: Printer, html: str) -> Printed:
    return printer.render(html)


def picture(address: str, data_url: Callable[[], str]) -> str:
    """The `src` of a picture. The worker can fetch nothing, and the site's CSP refuses a `data:` address."""
    return address if _form.get() == _Form.PAGE else data_url()


def is_for_browser() -> bool:
    return _form.get() != _Form.SOURCE


def page_address(request: HttpRequest, **changes: str) -> str:
    """The address of the same document, as a page."""
    query = request.GET.copy()
    for name, value in {"html": "", **changes}.items():
        query[name] = value
    return f"{request.path}?{query.urlencode()}"


def respond(
    request: HttpRequest, title: str, make: Callable[[str], Document], printer: Printer | None = None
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
        return _as_response(document.pdf(printer, asker=limits.person(request)), title)
    except ValidationError as error:
        return refusal(request, error.messages)
    except PrintingFailed:
        return HttpResponseRedirect(page_address(request))


def file_name(title: str) -> str:
    return f"{slug(title) or 'trash'}.pdf"


def _as_response(content: bytes, title: str) -> HttpResponse:
    disposition = content_disposition_header(False, file_name(title))
    # Safari applies the policy to its own PDF viewer, which the site's would shrink to a strip.
    headers = {"Content-Disposition": disposition, "Content-Security-Policy": "frame-ancestors 'none'"}
    return HttpResponse(content, content_type="application/pdf", headers=headers)
