"""The log as JSON lines, CSV or Markdown, a batch at a time. The formats are in docs/formats.md."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC
from typing import Any

from django.db.models import Exists, OuterRef

from campaigns.access import Viewer
from campaigns.models import Campaign
from core import spreadsheets
from review import annotations, markdown, scenes
from sessions.engine import lines
from sessions.engine.facts import kinds
from sessions.engine.lines import LogLine
from sessions.models import Entry, Mission, Session
from sessions.models.log import EntryQuerySet
from sessions.moves.notes import FreeRoll
from sessions.moves.open_action import Attempt

BATCH = 500
CSV_COLUMNS = (
    *("sequence", "time", "mission", "session", "kind", "undone", "secret"),
    *("sentence", "description", "characteristic"),
    *("participants", "faces", "modifier", "total", "threshold", "success", "overruled", "typed"),
    *("pot_before", "cemetery_before", "pot_after", "cemetery_after"),
)


@dataclass(frozen=True)
class Row:
    line: LogLine
    mission: Mission | None
    session: Session | None
    # The entry with which its scene began. Only Markdown asks for it.
    scene: LogLine | None

    @property
    def record(self) -> dict[str, Any]:
        line = self.line
        return {
            "sequence": line.sequence,
            "time": line.time.astimezone(UTC).isoformat(timespec="seconds"),
            "kind": line.kind,
            "undone": line.undone,
            "secret": line.secret,
            "mission": self.mission.number if self.mission else None,
            "session": self.session.number if self.session else None,
            # Sorted at every depth, so that the file is the same whatever the database.
            **json.loads(json.dumps(line.facts.stored(), sort_keys=True)),
        }

    @property
    def json(self) -> str:
        # These three are legal in JSON, but many readers split lines on them.
        text = json.dumps(self.record, ensure_ascii=False)
        return re.sub("[\x85\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", text)


def _json_line(row: Row, _previous: Row | None) -> str:
    return f"{row.json}\n"


def _csv_line(row: Row, _previous: Row | None) -> str:
    facts = row.line.facts
    values = row.record | {"sentence": facts.sentence}
    if isinstance(facts, Attempt):
        values["participants"] = ", ".join(one.name.name for one in facts.participants)
    if isinstance(facts, Attempt | FreeRoll):
        values["faces"] = " ".join(map(str, facts.faces))
    cells = (values.get(column) for column in CSV_COLUMNS)
    return spreadsheets.csv_line(
        int(cell) if isinstance(cell, bool) else "" if cell is None else cell for cell in cells
    )


def _markdown_line(row: Row, previous: Row | None) -> str:
    headings, day = "", markdown.day_heading(row.line.time)
    if previous is None or previous.session != row.session:
        headings = markdown.session_heading(row.mission, row.session) + day
    elif day != markdown.day_heading(previous.line.time):
        headings = day
    if not scenes.is_heading(row.line) and (headings or (previous and previous.scene != row.scene)):
        headings += markdown.continued_heading(row.scene)
    return headings + markdown.item(row.line)


@dataclass(frozen=True)
class Format:
    content_type: str
    head: Callable[[Campaign], str]
    line: Callable[[Row, Row | None], str]
    # Whether it reads like the page: stars and comments under their entry, and no steps before a roll.
    is_for_reading: bool = False


FORMATS = {
    "jsonl": Format("application/jsonl", lambda campaign: "", _json_line),
    "csv": Format("text/csv", lambda campaign: spreadsheets.BOM + ";".join(CSV_COLUMNS) + "\r\n", _csv_line),
    "md": Format(
        "text/markdown", lambda campaign: f"# {markdown.plain(campaign.name)}\n", _markdown_line, is_for_reading=True
    ),
}


def batches(viewer: Viewer, entries: EntryQuerySet, name: str) -> Iterator[str]:
    form, previous, last = FORMATS[name], None, 0
    yield form.head(viewer.campaign)
    if form.is_for_reading:
        entries = _for_reading(viewer, entries)
    while found := rows(viewer, entries.filter(sequence__gt=last)[:BATCH], is_for_reading=form.is_for_reading):
        yield "".join(map(form.line, found, [previous, *found]))
        previous, last = found[-1], found[-1].line.sequence


def rows(viewer: Viewer, entries: EntryQuerySet, *, is_for_reading: bool = False) -> list[Row]:
    """`entries` are among those that the viewer may see."""
    if not (whole := lines.read_whole(entries)):
        return []
    arrange = lines.annotated if is_for_reading else annotations.refiled
    batch = lines.seen_by(viewer, arrange(viewer.campaign, whole))
    # Voided ones too: their entries stay in the log.
    missions = Mission._base_manager.in_bulk({line.mission_id for line in batch})
    sessions = Session._base_manager.in_bulk({line.session_id for line in batch})
    headings = scenes.headings_of(viewer, batch) if is_for_reading else {}
    return [
        Row(line, missions.get(line.mission_id), sessions.get(line.session_id), headings.get(line.sequence))
        for line in batch
    ]


def _for_reading(viewer: Viewer, entries: EntryQuerySet) -> EntryQuerySet:
    told = entries.exclude(kind__in=kinds(lambda facts: facts.is_step))
    wanted = Exists(told.filter(pk=OuterRef("pk"))) | annotations.cited_by(entries)
    return Entry.visible_to(viewer).filter(wanted).exclude(annotations.ATTACHED)
