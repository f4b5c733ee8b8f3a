"""“Previously…”, until play begins."""

import re
from dataclasses import dataclass

from core.regions import Region, region
from core.text import fold
from review.markdown import plain
from review.recap import telling
from review.recap.slides import Slide
from review.scenes import is_heading
from table.pages.shared import part
from table.state import LastSession, Table
from table.story_values import Handout
from table.values import Badge

MAX_PICTURES = 6


def card(table: Table) -> Region | None:
    """The whole of it or, for a GM who is playing it, the slide to read aloud."""
    if (last := table.last_session) is None:
        return None
    slides, asides = telling.slides(last.past), telling.asides(last.past)
    number = min(last.slide, len(slides)) if table.is_gm else 0
    has_titles = not last.past.own_words and any(map(is_heading, last.past.story))
    values = {"session": last.session, "number": number, "count": len(slides), "has_titles": has_titles}
    return part(
        table,
        "recap",
        "parts/recap.html",
        text=region("recap-text", "review/slides.html", slides=slides[number - 1 : number] or slides),
        asides=() if number else asides,
        controls=table.is_gm and part(table, "recap-controls", "parts/recap.html#controls", **values),
        mission=last.mission,
        session=last.session,
    )


@dataclass(frozen=True)
class Projection:
    slide: Slide
    number: int
    count: int
    dossiers: tuple[Handout, ...]
    characters: tuple[Badge, ...]


def projection(table: Table, last: LastSession) -> Projection:
    """The slide being played or else the last one, with the pictures of those whom it names."""
    slides = telling.slides(last.past)
    number = min(last.slide, len(slides))
    slide = slides[number - 1]
    words = fold(" ".join(slide.paragraphs))
    pictured = [one.dossier for one in reversed(last.shown) if one.dossier and one.dossier.picture]
    dossiers = list(dict.fromkeys(one for one in pictured if _is_named(one.name, words)))[:MAX_PICTURES]
    met = [one.npc for one in reversed(last.shown) if one.npc and one.npc.name not in {one.name for one in dossiers}]
    living = [one.badge for one in table.squad if number == 1]
    characters = list(dict.fromkeys(one for one in (*living, *last.dead, *met) if _is_named(one.name, words)))
    return Projection(slide, number, len(slides), tuple(dossiers), tuple(characters[: MAX_PICTURES - len(dossiers)]))


def _is_named(name: str, words: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(fold(plain(name)))}(?!\w)", words))
