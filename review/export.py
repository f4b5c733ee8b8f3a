"""The log as JSON lines, CSV or Markdown, a batch at a time. The formats are in docs/formats.md."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.models import Campaign
from core import spreadsheets
from sessions import wording
from sessions.models import Entry
from sessions.models.log import STEPS, EntryQuerySet

BATCH = 500
CSV_COLUMNS = (
    *("sequence", "time", "mission", "session", "kind", "undone", "secret"),
    *("sentence", "description", "characteristic"),
    *("participants", "faces", "modifier", "total", "threshold", "success", "overruled", "typed"),
    *("pot_before", "cemetery_before", "pot_after", "cemetery_after"),
)


def record(entry: Entry) -> dict[str, Any]:
    return {
        "sequence": entry.sequence,
        "time": entry.time.astimezone(UTC).isoformat(timespec="seconds"),
        "kind": entry.kind,
        "undone": entry.undone,
        "secret": entry.secret,
        "mission": entry.mission.number if entry.mission else None,
        "session": entry.session.number if entry.session else None,
        # Sorted, because PostgreSQL does not keep their order.
        **json.loads(json.dumps(entry.facts, sort_keys=True)),
    }


def _json_line(entry: Entry, _previous: Entry | None) -> str:
    # These three are legal in JSON, but many readers split lines on them.
    return (
        re.sub(
            "[\x85\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", json.dumps(record(entry), ensure_ascii=False)
        )
        + "\n"
    )


def _csv_line(entry: Entry, _previous: Entry | None) -> str:
    values = record(entry) | {
        "sentence": wording.sentence(entry.kind, entry.facts),
        "participants": ", ".join(hand["name"] for hand in entry.facts.get("participants", ())),
        "faces": " ".join(map(str, entry.facts.get("faces", ()))),
    }
    cells = (values.get(column) for column in CSV_COLUMNS)
    return spreadsheets.csv_line(
        int(cell) if isinstance(cell, bool) else "" if cell is None else cell for cell in cells
    )


def _plain(text: str) -> str:
    """So that users' text stays text in Markdown."""
    return re.sub(r"([\\`*_\[\]<>#|~&])", r"\\\1", " ".join(text.split()))


def _markdown_line(entry: Entry, previous: Entry | None) -> str:
    facts, heading = entry.facts, ""
    if previous is None or previous.session_id != entry.session_id:
        title = f"{entry.mission} · {entry.session}" if entry.session else _("Between sessions")
        heading = f"\n## {_plain(title)} ({timezone.localtime(entry.time):%Y-%m-%d})\n\n"
    if entry.kind in STEPS:
        return heading
    faces = " / ".join(
        " ".join(map(str, side["faces"])) for side in (facts, facts.get("npcs", {})) if side.get("faces")
    )
    parts: list[Any] = [
        facts.get("description") and f"**{_plain(facts['description'])}**",
        _plain(wording.sentence(entry.kind, facts)),
        facts.get("epitaph") and f"*{_plain(facts['epitaph'])}*",
        faces and f"`{faces}`",
        entry.secret and "({})".format(_("GM only")),
    ]
    text = " ".join(filter(None, parts))
    return f"{heading}- {timezone.localtime(entry.time):%H:%M} {f'~~{text}~~' if entry.undone else text}\n"


@dataclass(frozen=True)
class Format:
    content_type: str
    head: Callable[[Campaign], str]
    line: Callable[[Entry, Entry | None], str]


FORMATS = {
    "jsonl": Format("application/jsonl", lambda campaign: "", _json_line),
    "csv": Format("text/csv", lambda campaign: spreadsheets.BOM + ";".join(CSV_COLUMNS) + "\r\n", _csv_line),
    "md": Format("text/markdown", lambda campaign: f"# {_plain(campaign.name)}\n", _markdown_line),
}


def batches(campaign: Campaign, entries: EntryQuerySet, name: str) -> Iterator[str]:
    form, previous = FORMATS[name], None
    entries = (
        entries.select_related("reversal")
        .prefetch_related("mission", "session")
        .defer("changes", "reads", "writes", "search_text")
    )
    yield form.head(campaign)
    while batch := list(entries.filter(sequence__gt=previous.sequence if previous else 0)[:BATCH]):
        yield "".join(map(form.line, batch, [previous, *batch]))
        previous = batch[-1]
