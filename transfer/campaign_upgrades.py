"""From each older version of the campaign file to the next.

A step works on plain JSON, whose lists are on a shelf: it stores again each row that it changes.
"""

from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from core.shelf import Shelf
from sessions.engine.identities_of_1_0 import OldEntry, identify
from sessions.engine.sessions_of_1_0 import file_adjourned


def _identify_characters(file: dict[str, Any], shelf: Shelf) -> None:
    characters = [{"is_npc": False, "status": "squad", "void": False} | row for row in file["characters"]]
    rows, entries = file["entries"], shelf.list()
    for row in rows:
        entries.append(
            OldEntry(
                row["sequence"], row["kind"], row["facts"], row["changes"], row["characters"], row.get("action_id")
            )
        )
    for at, identities in enumerate(identify(characters, file["actions"], entries, shelf.dict)):
        rows[at] |= {"identities": identities}


def _from_1(file: dict[str, Any], shelf: Shelf) -> None:
    _identify_characters(file, shelf)
    for row in file_adjourned(file["entries"], {row["id"] for row in file["sessions"] if row.get("void")}):
        file["entries"][row["sequence"] - 1] = row


UPGRADES = {1: _from_1}


def upgrade(file: dict[str, Any], version: int | None, shelf: Shelf) -> None:
    try:
        while version in UPGRADES:
            UPGRADES[version](file, shelf)
            version = file["version"] = version + 1
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise ValidationError(_("This file is damaged: a part of it is missing or was changed.")) from error
