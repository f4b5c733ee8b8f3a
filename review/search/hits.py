"""A hit as the page shows it: its title and its passages, with the words marked."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote

from django.urls import reverse
from django.utils import formats, timezone
from django.utils.html import escape
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from campaigns.access import Viewer
from core.prose import as_line
from core.search import Words, searchable
from review.search.files import File, Place
from sessions.engine.lines import LogLine
from sessions.engine.search import wording
from sessions.moves.notes import Note

MAX_PASSAGES = 3
# In characters. A match that is further into a text is scrolled to.
FAR = 1000

_plain = functools.lru_cache(maxsize=512)(as_line)


@dataclass(frozen=True)
class Passage:
    html: SafeString
    is_gm_note: bool = False


@dataclass(frozen=True)
class Hit:
    title: SafeString
    place: Place
    passages: Sequence[Passage]
    secrecy: str = ""


@dataclass(frozen=True)
class _Line:
    typed: str
    is_gm_note: bool
    offset: int


def of_file(file: File, words: Words) -> Hit:
    lines = [*_lines("\n".join(file.texts)), *_lines(file.gm_notes, is_gm_note=True)]
    chosen, place = _chosen(lines, words.without(file.title) or words), file.place()
    if not chosen:  # Only its title has the words.
        chosen = [(line, Words(()).cut_from(_read(line.typed, words))) for line in lines[:1]]
    elif chosen[0][0].offset > FAR:
        place = replace(place, url=_scrolled_to(place.url, chosen[0][1]))
    passages = [Passage(words.marked_in(text), line.is_gm_note) for line, text in chosen]
    return Hit(words.marked_in(file.title), place, passages, _("GM only") if place.is_gm_only else "")


def of_entry(viewer: Viewer, line: LogLine, words: Words, sitting: str) -> Hit:
    sentence, *others = wording(line.facts)
    # A roll is told in one breath with what was attempted.
    missing = words.without(sentence)
    text = " · ".join([*(one for one in others if missing.count_in(searchable(one))), sentence])
    if isinstance(line.facts, Note):
        text = line.facts.text
    passages = [Passage(words.marked_in(text)) for _line, text in _chosen(_lines(text), words)]
    day = formats.date_format(timezone.localdate(line.time))
    place = Place(reverse("play:entry", args=[viewer.campaign.slug, line.sequence]), (f"#{line.sequence}", day))
    return Hit(escape(sitting), place, passages, line.secrecy)


def _lines(text: str, *, is_gm_note: bool = False) -> list[_Line]:
    return [_Line(found[0], is_gm_note, found.start()) for found in re.finditer(r"\S.*", text)]


def _chosen(lines: Sequence[_Line], words: Words) -> list[tuple[_Line, str]]:
    """The fewest passages that show the words."""
    folded = [(searchable(line.typed), line) for line in lines]
    chosen: list[tuple[_Line, str]] = []
    while words and folded and len(chosen) < MAX_PASSAGES:
        text, line = max(folded, key=lambda one: (words.count_in(one[0]), words.begin_words_in(one[0])))
        if not words.count_in(text):
            break
        chosen.append((line, words.cut_from(_read(line.typed, words))))
        words = words.without(chosen[-1][1])
    return chosen


def _read(typed: str, words: Words) -> str:
    """Without its signs, unless a word would go with them, as one in a link's address does."""
    plain = _plain(typed)
    return plain if words.count_in(searchable(plain)) >= words.count_in(searchable(typed)) else typed


def _scrolled_to(url: str, passage: str) -> str:
    """By a text fragment. A browser that does not know them, or does not find the words, goes to the page's anchor."""
    start = quote(" ".join(passage.strip("… ").split()[:5]), safe="").replace("-", "%2D")
    return f"{url}{'' if '#' in url else '#'}:~:text={start}"
