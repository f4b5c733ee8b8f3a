"""PDFs are made in one subprocess: in a thread, WeasyPrint would hold up every roll while it works."""

import atexit
import contextlib
import logging
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from django.contrib.staticfiles import finders
from django.core.exceptions import ValidationError
from django.db.models import TextChoices
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from core import limits, pdf_worker
from core.http import refusal
from core.text import slug

TIMEOUT_SECONDS = 120

logger = logging.getLogger(__name__)


class Paper(TextChoices):
    A4 = "a4", "A4"
    LETTER = "letter", "Letter"


class Printed(NamedTuple):
    content: bytes
    # The last page on which each element with an id appears.
    page_of: dict[str, int]


class PrintingFailed(ValidationError):
    pass


class Printer:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._worker: subprocess.Popen[bytes] | None = None

    def warm_up(self) -> None:
        """Loads WeasyPrint in the background, so that the first sheet is quick too."""
        with self._lock:
            self._running_worker()

    def render(self, html: str) -> Printed:
        with self._lock:
            worker = self._running_worker()
            assert worker.stdin
            assert worker.stdout
            watchdog = threading.Timer(TIMEOUT_SECONDS, worker.kill)
            watchdog.start()
            try:
                pickle.dump(html, worker.stdin)
                worker.stdin.flush()
                outcome, content = pickle.load(worker.stdout)
            except (OSError, EOFError, pickle.UnpicklingError) as error:
                outcome, content = pdf_worker.FAILED, repr(error)
            finally:
                watchdog.cancel()
            if outcome == pdf_worker.DONE:
                return Printed(*content)
            self.stop()  # The next try gets a new worker, which also finds a Pango installed meanwhile.
        if outcome == pdf_worker.NO_PANGO:
            raise PrintingFailed(
                _(
                    "Printing needs the Pango library; everything else works without it. "
                    "Debian or Ubuntu: “sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0”. "
                    "macOS: “brew install pango”. "
                    "Windows: install MSYS2, then “pacman -S mingw-w64-ucrt-x86_64-pango”."
                )
            )
        logger.error("PDF worker: %s", content)
        raise PrintingFailed(_("The PDF could not be made. Nothing is lost: try again."))

    def stop(self) -> None:
        if worker := self._worker:
            self._worker = None
            with contextlib.suppress(OSError), worker:  # Leaving closes the pipes and waits.
                worker.kill()

    def _running_worker(self) -> subprocess.Popen[bytes]:
        if self._worker is None or self._worker.poll() is not None:
            self.stop()
            # -P keeps this folder off the path, where its http.py would hide the standard library's.
            self._worker = subprocess.Popen(
                [sys.executable, "-P", pdf_worker.__file__, str(finders.find("css/paper.css"))],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
        return self._worker


printer = Printer()
atexit.register(printer.stop)


def stylesheet(name: str) -> str:
    """The address by which a document links to one of the app's static files."""
    return Path(str(finders.find(name))).as_uri()


def respond(request: HttpRequest, title: str, make: Callable[[str], bytes]) -> HttpResponse:
    """`make` is given the paper that the address asks for."""
    paper = request.GET.get("paper", Paper.A4).lower()
    if paper not in Paper.values:
        return refusal(request, [_("The paper is A4 or Letter.")], 400)
    limits.PRINTS.spend(limits.person(request))
    try:
        content = make(paper)
    except ValidationError as error:
        return refusal(request, error.messages, 503 if isinstance(error, PrintingFailed) else 422)
    disposition = content_disposition_header(False, f"{slug(title) or 'trash'}.pdf")
    return HttpResponse(content, content_type="application/pdf", headers={"Content-Disposition": disposition})
