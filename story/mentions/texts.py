"""The texts in which a name can be written."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Self

from django.db.models import Model, Q, QuerySet

from campaigns.access import Viewer
from campaigns.house import HouseRules
from campaigns.models import Campaign
from characters.models import Character
from core.models import token_of
from core.text import fold
from sessions.engine.lines import LogLine
from sessions.models import Entry, Mission, Session
from sessions.models.log import EntryQuerySet
from sessions.moves.notes import Comment, Note, Words
from story import marks
from story.models import Dossier, Notebook

# Besides the log's notes: each model, the way to its campaign, and its texts. Players never read `gm_notes`.
WRITTEN: tuple[tuple[Any, str, tuple[str, ...]], ...] = (
    (Dossier, "campaign", ("text", "gm_notes")),
    (Notebook, "campaign", ("text",)),
    (Character, "campaign", ("gm_notes",)),
    (Mission, "campaign", ("gm_notes",)),
    (Session, "mission__campaign", ("gm_notes",)),
    (Campaign, "pk", ("gm_notes",)),
)


def fields_of(row: Model) -> tuple[str, ...]:
    return next((fields for model, _path, fields in WRITTEN if isinstance(row, model)), ())


class Text(NamedTuple):
    # As in "dossier-7.text". An entry goes by its sequence number, as in "entry-12.text".
    source: str
    body: str

    @classmethod
    def of(cls, row: Model, field: str) -> Self:
        if isinstance(row, Entry):
            return cls.of_entry(row.sequence, row.facts["text"])
        return cls(f"{token_of(row)}.{field}", getattr(row, field))

    @classmethod
    def of_entry(cls, sequence: int, body: str) -> Self:
        return cls(f"entry-{sequence}.text", body)

    @classmethod
    def of_line(cls, line: LogLine) -> Self | None:
        """An undone note leads nowhere."""
        facts = line.facts
        return cls.of_entry(line.sequence, facts.text) if isinstance(facts, Words) and not line.undone else None

    @classmethod
    def of_lines(cls, lines: Iterable[LogLine]) -> list[Self]:
        found = (cls.of_line(one) for line in lines for one in (line, *line.annotations))
        return [text for text in found if text]

    def names(self, house: HouseRules) -> frozenset[str]:
        """Folded."""
        return _names(self.body, house) if "[" in self.body else frozenset()


@functools.lru_cache(maxsize=4096)
def _names(body: str, house: HouseRules) -> frozenset[str]:
    return frozenset(map(fold, marks.every_name(body, house)))


Found = Iterator[tuple[Any, Text]]


def all_texts(campaign: Campaign) -> Found:
    """Those that may hold a name, each with its row. Voided rows too, which an undo may bring back."""
    for model, path, fields in WRITTEN:
        yield from _texts_in(model._base_manager.filter(**{path: campaign.pk}), fields, ["["])
    yield from _notes_in(Entry.objects.filter(campaign=campaign), ["["])


def readable_texts(viewer: Viewer, or_holding: Iterable[str] = ()) -> Found:
    """The same, and those that hold one of these words, of those that this viewer may read."""
    signs = ["[", *or_holding]
    for model, _path, fields in WRITTEN:
        if readable := [field for field in fields if viewer.is_gm or field != "gm_notes"]:
            rows = Campaign.objects.filter(pk=viewer.campaign.pk) if model is Campaign else model.visible_to(viewer)
            yield from _texts_in(rows, readable, signs)
    yield from _notes_in(Entry.visible_to(viewer), signs)


def holding(fields: Iterable[str], signs: Sequence[str]) -> Q:
    return Q(*((f"{field}__icontains", sign) for field in fields for sign in signs), _connector=Q.OR)


def _texts_in(rows: QuerySet[Any], fields: Sequence[str], signs: Sequence[str]) -> Found:
    return ((row, Text.of(row, field)) for row in rows.filter(holding(fields, signs)) for field in fields)


def _notes_in(entries: EntryQuerySet, signs: Sequence[str]) -> Found:
    notes = entries.in_force().filter(holding(["facts__text"], signs), kind__in=[Note.kind, Comment.kind])
    return ((row, Text.of(row, "text")) for row in notes.only("sequence", "facts", "mission", "secret", "target"))
