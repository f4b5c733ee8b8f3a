"""The bowls and the squad as they stood at any entry, worked out from the entries still in force."""

from collections.abc import Sequence
from typing import Any

from campaigns.access import Viewer
from campaigns.house import HouseRules
from campaigns.words import SECONDARIES
from characters.models import Character, Status
from characters.rules import Build
from core.columns import attribute_of
from sessions.engine.facts import kinds
from sessions.engine.lines import LogLine
from sessions.models import Entry
from sessions.rules.pool import Pool

_COLUMNS = ("name", "family", "status", "physical_health", "social_health", *SECONDARIES)


def pools(entries: Sequence[LogLine]) -> list[Pool]:
    """After each entry of a session or a mission, whose first entry always says what is in the bowls."""
    found, pool = [], Pool(0)
    for entry in entries:
        pool = (entry.facts.bowls and entry.facts.bowls.after) or pool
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
    rolls = kinds(lambda facts: facts.is_step or facts.closes_action)  # They are many, and change none of this.
    # Secret entries too: a retouch in the reserve shapes what the table sees later.
    history = Entry.objects.filter(campaign=campaign).exclude(kind__in=rolls).in_force()
    for number, changes in history.values_list("sequence", "changes").iterator():
        for label, pk, name, before, after in changes:
            column = attribute_of(label, name)
            if (label, pk) in rows and (number <= sequence or (label, pk, column) not in written):
                rows[label, pk][column] = after if number <= sequence else before
                written.add((label, pk, column))
    house = HouseRules.model_validate(rows.pop(("campaigns.campaign", campaign.pk))["house_settings"])
    squad = [row for row in rows.values() if row["status"] == Status.SQUAD]
    return [row | {"build": Build({key: row[key] for key in SECONDARIES}, house)} for row in squad]
