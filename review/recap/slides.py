"""A recap is Markdown. Each of its headings starts a slide on the room's screen."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from core import prose
from review.markdown import plain

_PARSER = prose.new_parser()


@dataclass(frozen=True)
class Slide:
    title: str
    # Each is Markdown, and is drawn apart, so that nothing in a user's note can run on into the next.
    paragraphs: tuple[str, ...]


def as_text(slides: Iterable[Slide]) -> str:
    return "\n\n".join(part for slide in slides for part in (f"## {plain(slide.title)}", *slide.paragraphs))


def of_text(text: str) -> tuple[Slide, ...]:
    rows = text.split("\n")
    headings = [token.map for token in _PARSER.parse(text) if token.type == "heading_open" and not token.level]
    spans = [(0, 0), *filter(None, headings), (len(rows), len(rows))]
    slides = []
    for (start, end), (following, _end) in pairwise(spans):
        title, body = prose.as_line("\n".join(rows[start:end])), "\n".join(rows[end:following]).strip("\n")
        if title or body.strip():
            slides.append(Slide(title, (body,) if body.strip() else ()))
    return tuple(slides)
