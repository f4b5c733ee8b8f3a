"""The two guides, which are the Markdown files of docs/guides."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from core import pdf


def _context(reader: str) -> dict[str, str]:
    """In English where the guide has not been translated."""
    language = get_language()
    if not (settings.GUIDES_DIR / f"{reader}.{language}.md").exists():
        language = "en"
    text = (settings.GUIDES_DIR / f"{reader}.{language}.md").read_text(encoding="utf-8")
    title = text.partition("\n")[0].removeprefix("# ")
    return {"reader": reader, "text": text, "title": title, "guide_language": language}


@require_safe
def guide(request: HttpRequest, reader: str) -> HttpResponse:
    return render(request, "office/guide.html", _context(reader))


@require_safe
def player_guide_pdf(request: HttpRequest) -> HttpResponse:
    def make(paper: str) -> pdf.Document:
        return pdf.Document("office/guide_paper.html", _context("player") | {"paper": paper}, is_kept=True)

    return pdf.respond(request, _("Player's guide"), make)
