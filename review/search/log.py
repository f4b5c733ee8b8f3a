"""The entries that a search finds, for the search's page and for the log's own filter."""

from dataclasses import replace

from core.search import Words, searchable
from review.search.files import Files
from sessions.engine import lines, search
from sessions.engine.lines import LogLine
from sessions.models import Entry
from sessions.models.log import EntryQuerySet
from story.mentions import Text


def matching(files: Files, entries: EntryQuerySet, words: Words, language: str = "") -> EntryQuerySet:
    """An entry's stored text has the names of its day, so a note in which one has changed is read here."""
    reworded = {}
    if words and (numbers := files.renames.entries):
        notes = lines.read(files.viewer, Entry.visible_to(files.viewer).in_force().filter(sequence__in=numbers))
        texts = {line.sequence: " ".join(search.wording(as_of_today(files, line).facts)) for line in notes}
        reworded = {number: words.are_in(searchable(text)) for number, text in texts.items()}
    return search.matching(files.viewer, entries, words, language, reworded)


def as_of_today(files: Files, line: LogLine) -> LogLine:
    if text := Text.of_line(line):
        return replace(line, facts=line.facts.model_copy(update={"text": files.renames.in_note(*text)}))
    return line
