"""The subprocess behind `core.printer`: pickled HTML in, pickled (outcome, content) pairs out, until its input ends."""

import logging
import os
import pickle
import re
import signal
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

WORKING, DONE, FAILED, CANNOT_START = "working", "done", "failed", "cannot start"


def make_renderer(stylesheet: Path) -> Callable[[str], tuple[bytes, dict[str, int]]]:
    # Imported here because it fails without Pango, which the rest of the app does not need.
    import weasyprint
    from weasyprint.text.fonts import FontConfiguration

    static_dir = stylesheet.resolve().parents[1]

    class StaticFilesOnly(weasyprint.URLFetcher):  # type: ignore[misc]
        def fetch(self, url: str, headers: Any = None) -> Any:
            if url.startswith("data:image/jpeg;"):
                return super().fetch(url, headers)
            parts = urlsplit(url)
            is_local = parts.scheme == "file" and not parts.netloc
            if not is_local or not Path(url2pathname(parts.path)).resolve().is_relative_to(static_dir):
                raise ValueError(f"not one of the app's static files: {url}")
            return super().fetch(url, headers)

    fetcher = StaticFilesOnly()
    fonts = FontConfiguration()  # One for all documents, or memory creeps.
    css = weasyprint.CSS(filename=stylesheet, font_config=fonts, url_fetcher=fetcher)

    def render(html: str) -> tuple[bytes, dict[str, int]]:
        document = weasyprint.HTML(string=html, url_fetcher=fetcher).render(stylesheets=[css], font_config=fonts)
        page_of = {anchor: number for number, page in enumerate(document.pages) for anchor in page.anchors}
        return document.write_pdf(), page_of

    return render


class ProgressHandler(logging.Handler):
    """Passes on each of WeasyPrint's steps, with the number of its page or 0."""

    def __init__(self, reply: Callable[[str, object], None]) -> None:
        super().__init__()
        self.reply = reply

    def emit(self, record: logging.LogRecord) -> None:
        page = re.search(r"Creating layout - Page (\d+)", record.getMessage())
        self.reply(WORKING, int(page[1]) if page else 0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then stops this.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # WeasyPrint prints when a library is missing.

    def reply(outcome: str, content: object) -> None:
        pickle.dump((outcome, content), replies)
        replies.flush()

    try:
        render = make_renderer(Path(sys.argv[1]))
    except Exception:  # A missing Pango is an OSError, and one that is too old an AttributeError.
        render = None
    steps = logging.getLogger("weasyprint.progress")
    steps.setLevel(logging.INFO)
    steps.addHandler(ProgressHandler(reply))
    while True:
        try:
            html = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        try:
            reply(*((DONE, render(html)) if render else (CANNOT_START, "")))
        except Exception:
            reply(FAILED, traceback.format_exc())


if __name__ == "__main__":
    main()
