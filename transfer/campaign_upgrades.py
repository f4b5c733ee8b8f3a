"""From each older version of the campaign file to the next. A step works on plain JSON."""

from typing import Any

from sessions.engine.identities_of_1_0 import OldEntry, identify
from sessions.engine.sessions_of_1_0 import file_adjourned


def _identify_characters(file: dict[str, Any]) -> None:
    characters = [{"is_npc": False, "status": "squad", "void": False} | row for row in file["characters"]]
    entries = [
        OldEntry(row["sequence"], row["kind"], row["facts"], row["changes"], row["characters"], row.get("action_id"))
        for row in file["entries"]
    ]
    for row, identities in zip(file["entries"], identify(characters, file["actions"], entries), strict=True):
        row["identities"] = identities


def _from_1(file: dict[str, Any]) -> None:
    _identify_characters(file)
    file_adjourned(file["entries"], {row["id"] for row in file["sessions"] if row.get("void")})


UPGRADES = {1: _from_1}
