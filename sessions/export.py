"""The log as JSON lines. The format is in docs/formats.md."""

import json
from datetime import UTC
from typing import Any

from campaigns.access import Viewer
from sessions.models import Entry
from sessions.models.log import EntryQuerySet


def whole_log(viewer: Viewer) -> EntryQuerySet:
    return Entry.visible_to(viewer).select_related("reversal", "mission", "session").defer("changes", "reads", "writes")


def record(entry: Entry) -> dict[str, Any]:
    return {
        "sequence": entry.sequence,
        "time": entry.time.astimezone(UTC).isoformat(timespec="seconds"),
        "kind": entry.kind,
        "undone": entry.undone,
        "secret": entry.secret,
        "mission": entry.mission.number if entry.mission else None,
        "session": entry.session.number if entry.session else None,
        **entry.facts,
    }


def json_line(entry: Entry) -> str:
    line = json.dumps(record(entry), ensure_ascii=False)
    # Legal in JSON, but many readers split lines on them.
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line + "\n"
