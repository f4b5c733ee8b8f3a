"""The bowls and the squad as they stood at any entry, worked out from the entries still in force."""

from collections.abc import Sequence
from typing import Any

from campaigns.access import Viewer
from campaigns.house import HouseRules
from campaigns.words import SECONDARIES
from characters.models import Character, Status
from characters.rules import Build
from sessions.models import Entry, Kind
from sessions.rules.pool import Pool

_COLUMNS = ("name", "family", "status", "physical_health", "social_health", *SECONDARIES)
_CHANGE_CHARACTERS = (
    *(Kind.JOINED, Kind.LEFT, Kind.DEATH, Kind.REINFORCEMENT),
    *(Kind.HEALTH, Kind.EDITED, Kind.RULES_CHANGED, Kind.ARMOURY, Kind.MISSION_ENDED),
)


def pools(entries: Sequence[Entry]) -> list[Pool]:
    """After each entry of a session or a mission, whose first entry always says what is in the bowls."""
    found, pool = [], Pool(0)
    for entry in entries:
        if "pot_after" in entry.facts:
            pool = Pool(entry.facts["pot_after"], entry.facts["cemetery_after"])
        found.append(pool)
    return found


def squad_at(viewer: Viewer, sequence: int) -> list[dict[str, Any]]:
    """Each value is the last one written by then. Failing that, it is what the next change found, or else today's."""
    campaign = viewer.campaign
    rows: dict[tuple[str, int], dict[str, Any]] = {
        ("campaigns.campaign", campaign.pk): {"house_settings": campaign.house_settings}
    }
    rows |= {
        ("characters.character", row["pk"]): dict(row)
        for row in Character.visible_to(viewer).filter(is_npc=False).values("pk", *_COLUMNS)
    }
    written = set()
    # Secret entries too: a retouch in the reserve shapes what the table sees later.
    history = Entry.objects.filter(campaign=campaign, kind__in=_CHANGE_CHARACTERS).in_force()
    for number, changes in history.values_list("sequence", "changes").iterator():
        for label, pk, column, before, after in changes:
            if (label, pk) in rows and (number <= sequence or (label, pk, column) not in written):
                rows[label, pk][column] = after if number <= sequence else before
                written.add((label, pk, column))
    house = HouseRules.model_validate(rows.pop(("campaigns.campaign", campaign.pk))["house_settings"])
    squad = [row for row in rows.values() if row["status"] == Status.SQUAD]
    return [row | {"build": Build({key: row[key] for key in SECONDARIES}, house)} for row in squad]
