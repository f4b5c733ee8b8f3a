"""The subprocess behind `core.printer`: pickled HTML in, pickled (outcome, content) pairs out, until its input ends."""

import contextlib
import importlib
import logging
import os
import pickle
import re
import shutil
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname
from xml.etree.ElementTree import Element, SubElement

WORKING, DONE, FAILED, CANNOT_START = "working", "done", "failed", "cannot start"

_SVG = "{http://www.w3.org/2000/svg}"
# Homebrew's on Apple Silicon and on Intel, MacPorts', and the system's.
_MAC_LIBRARIES = "/opt/homebrew/lib:/usr/local/lib:/opt/local/lib:/usr/lib"
_BLOCKS_OF_TEXT = {"/P", "/H1", "/H2", "/H3", "/H4", "/H5", "/H6", "/Caption"}


def load_weasyprint() -> Any:
    """It fails without Pango, which the rest of the app does not need."""
    if sys.platform == "darwin":  # Only Homebrew's own Python looks there by itself.
        name = "DYLD_FALLBACK_LIBRARY_PATH"
        os.environ[name] = ":".join(filter(None, [os.environ.get(name), _MAC_LIBRARIES]))
    return importlib.import_module("weasyprint")


def make_renderer(stylesheet: Path) -> Callable[[str], tuple[bytes, dict[str, int]]]:
    weasyprint = load_weasyprint()
    static_dir = stylesheet.resolve().parents[1]

    class StaticFilesOnly(weasyprint.URLFetcher):  # type: ignore[misc,name-defined]
        def fetch(self, url: str, headers: Any = None) -> Any:
            if url.startswith("data:image/jpeg;"):
                return super().fetch(url, headers)
            parts = urlsplit(url)
            is_local = parts.scheme == "file" and not parts.netloc
            if not is_local or not Path(url2pathname(parts.path)).resolve().is_relative_to(static_dir):
                raise ValueError(f"not one of the app's static files: {url}")
            return super().fetch(url, headers)

    fetcher = StaticFilesOnly()
    fonts = weasyprint.text.fonts.FontConfiguration()  # One for all documents, or memory creeps.
    css = weasyprint.CSS(filename=stylesheet, font_config=fonts, url_fetcher=fetcher)

    def render(html: str) -> tuple[bytes, dict[str, int]]:
        source = weasyprint.HTML(string=html, url_fetcher=fetcher)
        _title_drawings(source.etree_element)
        document = source.render(stylesheets=[css], font_config=fonts)
        page_of = {anchor: number for number, page in enumerate(document.pages) for anchor in page.anchors}
        return document.write_pdf(pdf_tags=True, finisher=_finish), page_of

    return render


def _title_drawings(root: Element) -> None:
    """WeasyPrint takes a drawing's alternative text from its title alone."""
    for drawing in root.iter(f"{_SVG}svg"):
        if label := drawing.get("aria-label"):
            SubElement(drawing, f"{_SVG}title").text = label


def _finish(_document: Any, pdf: Any) -> None:
    parts = {part.reference: part for part in pdf.objects if isinstance(part, dict) and hasattr(part, "reference")}
    _tidy_tags(parts)
    if form := pdf.catalog.get("AcroForm"):
        _tidy_fields(form, [parts[reference] for reference in form["Fields"]])


def _tidy_tags(parts: dict[bytes, Any]) -> None:
    """A screen reader would announce each ornament, and a heading once more for each box that it is laid out in."""
    tags = [part for part in parts.values() if part.get("Type") == "/StructElem"]
    for tag in reversed(tags):  # Children first, while their parent still has its kind.
        is_repeat = tag["S"] in _BLOCKS_OF_TEXT and parts[tag["P"]].get("S") == tag["S"]
        if is_repeat or (tag["S"] == "/Figure" and "Alt" not in tag):
            tag["S"] = "/NonStruct"


def _tidy_fields(form: Any, fields: list[Any]) -> None:
    """Readers type in a standard font. Few can type in an embedded one, which has no table from letters to shapes."""
    form["DR"] = (
        "<</Font <</Helv <</Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding>>"
        " /ZaDb <</Type /Font /Subtype /Type1 /BaseFont /ZapfDingbats>>>>>>"
    )
    del form["NeedAppearances"]  # The fields are empty, and Acrobat would ask to save a sheet that nobody touched.
    for field in fields:
        if field["FT"] == "/Tx":
            left, top, right, bottom = field["Rect"]
            is_figure = right - left < 60
            # A text has size 0, which makes it shrink to fit. A figure is centred.
            field["DA"], field["Q"] = f"(/Helv {min(12, abs(top - bottom)) if is_figure else 0} Tf 0 g)", int(is_figure)
        else:
            field["DA"], field["MK"] = "(/ZaDb 0 Tf 0 g)", "<</CA (4)>>"  # A tick, and no frame over ours.


class ProgressHandler(logging.Handler):
    """Passes on each of WeasyPrint's steps, with the number of its page or 0."""

    def __init__(self, reply: Callable[[str, object], None]) -> None:
        super().__init__()
        self.reply = reply

    def emit(self, record: logging.LogRecord) -> None:
        page = re.search(r"Creating layout - Page (\d+)", record.getMessage())
        self.reply(WORKING, int(page[1]) if page else 0)


def serve(stylesheet: Path) -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # WeasyPrint prints when a library is missing.

    def reply(outcome: str, content: object) -> None:
        pickle.dump((outcome, content), replies)
        replies.flush()

    try:
        render = make_renderer(stylesheet)
    except Exception:  # A missing Pango is an OSError, and one that is too old an AttributeError.
        render = None
    steps = logging.getLogger("weasyprint.progress")
    steps.setLevel(logging.INFO)
    steps.addHandler(ProgressHandler(reply))
    while True:
        html = pickle.load(sys.stdin.buffer)
        try:
            reply(*((DONE, render(html)) if render else (CANNOT_START, "")))
        except Exception:
            reply(FAILED, traceback.format_exc())


def main(stylesheet: str, folder: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then stops this.
    tempfile.tempdir = folder
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):  # The server is gone.
        serve(Path(stylesheet))
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
