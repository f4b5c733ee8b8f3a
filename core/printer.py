"""PDFs are made in a subprocess: in a thread, WeasyPrint would hold up every roll while it works."""

import atexit
import contextlib
import importlib.util
import logging
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from django.contrib.staticfiles import finders
from django.utils.translation import gettext as _

from core import pdf_worker

# A worker that cannot start is not tried again at once. A Pango installed meanwhile is found after this.
RETRY_SECONDS = 60
# A worker's folder that is unused for so long is given up: it is a leftover, or the system may soon empty it.
STALE_SECONDS = 24 * 3600
FOLDER_PREFIX = "trash-fonts-"

logger = logging.getLogger(__name__)

# Is given the number of the page being laid out. WeasyPrint starts again from 1 to settle page references.
Progress = Callable[[int], object]


class Printed(NamedTuple):
    content: bytes
    # The last page on which each element with an id appears.
    page_of: dict[str, int]


class PrintingFailed(Exception):
    """No PDF this time. The document can still be had as a page."""

    def __str__(self) -> str:
        return _("The PDF could not be made.")


class Printer:
    """One worker, for one document at a time. All figures are seconds.

    `queue` is the longest wait for a turn, `work` the longest time for a document, and `silence` the longest time
    with no sign of progress. With `idle`, the worker leaves after that long with nothing to do.
    """

    def __init__(self, *, queue: float, work: float, silence: float, idle: float | None = None) -> None:
        self.queue, self.work, self.silence, self.idle = queue, work, silence, idle
        self._lock = threading.Lock()
        self._worker: subprocess.Popen[bytes] | None = None
        self._folder: Path | None = None
        self._dismissal: threading.Timer | None = None
        self._retry_at = 0.0
        atexit.register(self.stop)

    def warm_up(self) -> None:
        """Loads WeasyPrint in the background, so that the first sheet is quick too."""
        with self._lock, contextlib.suppress(PrintingFailed, OSError):
            self._running_worker()

    def render(self, html: str, progress: Progress | None = None) -> Printed:
        if not self._lock.acquire(timeout=self.queue):
            raise PrintingFailed
        try:
            return self._render(html, progress)
        finally:
            self._dismiss_later()
            self._lock.release()

    def stop(self) -> None:
        self._retry_at = 0.0
        if worker := self._worker:
            self._worker = None
            with contextlib.suppress(OSError), worker:  # Leaving closes the pipes and waits.
                worker.kill()
        if folder := self._folder:
            self._folder = None
            shutil.rmtree(folder, ignore_errors=True)

    def _render(self, html: str, progress: Progress | None) -> Printed:
        try:
            outcome, content = self._ask(self._running_worker(), html, progress)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            outcome, content = pdf_worker.FAILED, repr(error)
        except PrintingFailed:
            raise
        except BaseException:
            self.stop()  # Otherwise the next caller would be given this document.
            raise
        if outcome == pdf_worker.DONE:
            return Printed(*content)
        self.stop()
        if outcome == pdf_worker.CANNOT_START:
            self._retry_at = time.monotonic() + RETRY_SECONDS
        else:
            logger.error("PDF worker: %s", content)
        raise PrintingFailed

    def _ask(self, worker: subprocess.Popen[bytes], html: str, progress: Progress | None) -> tuple[str, Any]:
        assert worker.stdin
        assert worker.stdout
        over, heard = threading.Event(), time.monotonic()
        deadline = heard + self.work

        def watch() -> None:
            while (left := min(deadline, heard + self.silence) - time.monotonic()) > 0:
                if over.wait(left):
                    return
            worker.kill()

        threading.Thread(target=watch, daemon=True).start()
        try:
            pickle.dump(html, worker.stdin)
            worker.stdin.flush()
            while True:
                outcome, content = pickle.load(worker.stdout)
                if outcome != pdf_worker.WORKING:
                    return outcome, content
                heard = time.monotonic()
                if progress and content:
                    progress(content)
        finally:
            over.set()

    def _running_worker(self) -> subprocess.Popen[bytes]:
        if time.monotonic() < self._retry_at or not importlib.util.find_spec("weasyprint"):
            raise PrintingFailed
        if self._worker and self._worker.poll() is None and self._folder and not _is_stale(self._folder):
            self._folder.touch()
            return self._worker
        self.stop()
        self._folder = _new_folder()
        # -P keeps this folder off the path, where its http.py would hide the standard library's.
        self._worker = subprocess.Popen(
            [sys.executable, "-P", pdf_worker.__file__, str(finders.find("css/paper.css")), self._folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        return self._worker

    def _dismiss_later(self) -> None:
        if self._dismissal:
            self._dismissal.cancel()
        if self.idle is not None and self._worker:
            self._dismissal = threading.Timer(self.idle, self._dismiss)
            self._dismissal.daemon = True
            self._dismissal.start()

    def _dismiss(self) -> None:
        if self._lock.acquire(blocking=False):
            try:
                self.stop()
            finally:
                self._lock.release()


def _new_folder() -> Path:
    """For WeasyPrint's copies of the fonts. The server or its worker removes it, whichever outlives the other."""
    for folder in Path(tempfile.gettempdir()).glob(f"{FOLDER_PREFIX}*"):
        if _is_stale(folder):  # Both were killed at once.
            shutil.rmtree(folder, ignore_errors=True)
    return Path(tempfile.mkdtemp(prefix=FOLDER_PREFIX))


def _is_stale(folder: Path) -> bool:
    try:
        return time.time() - folder.stat().st_mtime > STALE_SECONDS
    except OSError:
        return True
