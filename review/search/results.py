"""What a search finds, by shelf, and in what order."""

import enum
import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from django.conf import settings
from django.db.models import TextChoices
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.access import Viewer
from core import db
from core.search import Words, searchable
from review.search import hits, log
from review.search.files import File, Files
from review.search.hits import Hit
from sessions.engine import lines
from sessions.models import Entry, Session

# How many hits a shelf shows beside the others, and when it is alone.
FEW, PAGE = 5, 30


class Shelf(TextChoices):
    PAGES = "pages", gettext_lazy("Pages")
    SHEETS = "sheets", gettext_lazy("Sheets")
    ARCHIVES = "archives", gettext_lazy("Archives")
    MISSIONS = "missions", gettext_lazy("Missions")
    ITEMS = "items", gettext_lazy("Items")
    NOTES = "notes", gettext_lazy("Notes and notebooks")
    LOG = "log", gettext_lazy("Log")


_FILES: dict[Shelf, Callable[[Files], Iterable[File]]] = {
    Shelf.PAGES: Files.pages,
    Shelf.SHEETS: Files.sheets,
    Shelf.ARCHIVES: Files.archives,
    Shelf.MISSIONS: Files.missions,
    Shelf.ITEMS: Files.items,
    Shelf.NOTES: Files.notes,
}


class _Rank(enum.IntEnum):
    """Where a file has the words, best first."""

    ITS_NAME = enum.auto()
    IN_ITS_NAME = enum.auto()
    PARTLY_IN_ITS_NAME = enum.auto()
    IN_ITS_TEXT = enum.auto()
    # As « rat » in « gratin ».
    INSIDE_A_WORD = enum.auto()


@dataclass(frozen=True)
class Found:
    shelf: Shelf
    hits: Sequence[Hit]
    # None for a log that has more: counting them would mean reading all of it.
    total: int | None
    # The `start` of the next page, if there is one.
    following: int | None
    # Its first hit has every word in its title.
    is_named: bool = False


@db.snapshot()
def everywhere(viewer: Viewer, words: Words) -> list[Found]:
    """The shelves that have a hit. One with a thing of that name comes first."""
    files = Files(viewer)
    found = [*(_in_files(files, shelf, words, 0, FEW) for shelf in _FILES), _in_log(files, words, 0, FEW)]
    return sorted((one for one in found if one.hits), key=lambda one: not one.is_named)


@db.snapshot()
def on_shelf(viewer: Viewer, words: Words, shelf: Shelf, start: int) -> list[Found]:
    """`start` is how many hits to skip or, in the log, the number of the newest entry to show."""
    files = Files(viewer)
    found = _in_log(files, words, start, PAGE) if shelf == Shelf.LOG else _in_files(files, shelf, words, start, PAGE)
    return [found] if found.hits else []


@functools.lru_cache(maxsize=8192)
def _folded(title: str, texts: tuple[str, ...], gm_notes: str) -> tuple[str, str]:
    """Kept by the text itself, so it is never stale. Folding a thousand dossiers takes longer than all the rest."""
    return searchable(title), searchable("\n".join([title, *texts, gm_notes]))


def _in_files(files: Files, shelf: Shelf, words: Words, start: int, size: int) -> Found:
    ranked = []
    whole = _FILES[shelf](files)
    for file in whole if files.viewer.is_gm else map(File.for_players, whole):
        title, text = _folded(file.title, file.texts, file.gm_notes)
        if words.are_in(text):
            ranked.append(((_rank(words, title, text), file.is_past, title), file))
    ranked.sort(key=lambda one: one[0])
    end = start + size
    shown = [hits.of_file(file, words) for _order, file in ranked[start:end]]
    is_named = bool(ranked) and ranked[0][0][0] <= _Rank.IN_ITS_NAME
    return Found(shelf, shown, len(ranked), end if end < len(ranked) else None, is_named)


def _rank(words: Words, title: str, text: str) -> _Rank:
    if words.are_in(title) and words.begin_words_in(title):
        return _Rank.ITS_NAME if Words.of(title) == words else _Rank.IN_ITS_NAME
    if words.begin_words_in(text):
        return _Rank.PARTLY_IN_ITS_NAME if words.count_in(title) else _Rank.IN_ITS_TEXT
    return _Rank.INSIDE_A_WORD


def _in_log(files: Files, words: Words, start: int, size: int) -> Found:
    """Newest first. What was undone is left to the log's own pages."""
    viewer = files.viewer
    entries = Entry.visible_to(viewer)
    if start:
        entries = entries.filter(sequence__lte=start)
    language = translation.get_supported_language_variant(translation.get_language() or settings.LANGUAGE_CODE)
    matching = lines.without_told_steps(log.matching(files, entries, words, language).in_force())
    found = [log.as_of_today(files, line) for line in lines.read(viewer, matching.reverse()[: size + 1])]
    sessions = Session.visible_to(viewer).select_related("mission").in_bulk({line.session_id or 0 for line in found})
    sittings = {pk: f"{one.mission.title} · {one}" for pk, one in sessions.items()}
    shown = [
        hits.of_entry(viewer, line, words, sittings.get(line.session_id) or _("Between sessions"))
        for line in found[:size]
    ]
    following = found[size].sequence if len(found) > size else None
    return Found(Shelf.LOG, shown, None if following or start else len(shown), following)
