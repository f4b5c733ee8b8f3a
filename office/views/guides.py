"""The two guides, which are the Markdown files of docs/guides."""

import re
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import mark_safe
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe
from markdown_it import MarkdownIt

from core import pdf

# How a guide reaches its pictures where it is read as a file.
STATIC_FOLDER = "../../trash_site/static/"

_PICTURE = re.compile(r"^!\[.*\n", re.MULTILINE)


def _context(reader: str, *, with_pictures: bool) -> dict[str, Any]:
    """In English where the guide has not been translated."""
    language = get_language()
    if not (settings.GUIDES_DIR / f"{reader}.{language}.md").exists():
        language = "en"
    text = (settings.GUIDES_DIR / f"{reader}.{language}.md").read_text(encoding="utf-8")
    text = text.replace(STATIC_FOLDER, str(settings.STATIC_URL)) if with_pictures else _PICTURE.sub("", text)
    # The guides are ours, so their HTML is safe.
    opening, *sections = (mark_safe(MarkdownIt().render(part)) for part in re.split(r"(?m)^(?=## )", text))
    title, *headings = re.findall(r"(?m)^##? (.+)", text)
    return {
        "reader": reader,
        "title": title,
        "opening": opening,
        "sections": list(zip(headings, sections, strict=True)),
        "guide_language": language,
    }


@require_safe
def guide(request: HttpRequest, reader: str) -> HttpResponse:
    return render(request, "office/guide.html", _context(reader, with_pictures=True))


@require_safe
def player_guide_pdf(request: HttpRequest) -> HttpResponse:
    def make(paper: str) -> pdf.Document:
        context = _context("player", with_pictures=False) | {"paper": paper}
        return pdf.Document("office/guide_paper.html", context, is_kept=True)

    return pdf.respond(request, _("Player's guide"), make)
