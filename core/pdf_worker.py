"""The subprocess behind `core.pdf`: pickled HTML in, a pickled (outcome, content) out, until its input ends."""

import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

DONE, FAILED, NO_PANGO = "done", "failed", "no pango"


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


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then stops this.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # WeasyPrint prints when a library is missing.
    try:
        render = make_renderer(Path(sys.argv[1]))
    except OSError:
        render = None
    while True:
        try:
            html = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        reply: tuple[str, object]
        try:
            reply = (DONE, render(html)) if render else (NO_PANGO, "")
        except Exception:
            reply = (FAILED, traceback.format_exc())
        pickle.dump(reply, replies)
        replies.flush()


if __name__ == "__main__":
    main()
