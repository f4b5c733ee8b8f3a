"""The bowls, the squad and the NPCs as they stood at any entry, worked out from the entries still in force."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from campaigns.access import Viewer
from campaigns.house import HouseRules
from campaigns.models import Campaign
from campaigns.words import SECONDARIES
from characters.faces import drawing_of
from characters.models import Character, Status
from characters.rules import Build
from core.columns import attribute_of
from sessions.bowls import ShownBowls
from sessions.engine.facts import kinds
from sessions.engine.lines import LogLine
from sessions.models import Entry
from sessions.moves.combat import Engaged, FightEnded, NpcOut
from sessions.moves.missions import MissionEnded
from sessions.rules.pool import Pool

_COLUMNS = ("name", "family", "face", "emblem", "status", "physical_health", "social_health", *SECONDARIES)


def pools(entries: Sequence[LogLine]) -> list[Pool]:
    """After each entry of a session or a mission, whose first entry always says what is in the bowls."""
    found, pool = [], Pool(0)
    for entry in entries:
        pool = (entry.facts.bowls and entry.facts.bowls.after) or pool
        found.append(pool)
    return found


def squad_at(viewer: Viewer, sequence: int) -> list[dict[str, Any]]:
    characters = Character.visible_to(viewer).filter(is_npc=False)
    stood, today = _as_they_stood(viewer.campaign, characters, sequence), characters.in_bulk()
    return [row | {"look": today[row["pk"]]} for row in stood if row["status"] == Status.SQUAD]


def fight_after(viewer: Viewer, story: Sequence[LogLine]) -> dict[str, Any] | None:
    """The one under way, if any. `story` runs from the mission's start, since a fight can outlast a session."""
    name, pool, is_out = "", Pool(0), dict[int | None, bool]()
    for facts in (line.facts for line in story):
        if isinstance(facts, FightEnded | MissionEnded):
            is_out = {}
        elif isinstance(facts, Engaged):
            name = facts.encounter
            is_out |= {who.id: False for who in facts.names}
        elif isinstance(facts, NpcOut) and facts.fled:
            is_out.pop(facts.name.id, None)
        elif isinstance(facts, NpcOut):
            is_out[facts.name.id] = True
        pool = (facts.npc_bowls and facts.npc_bowls.after) or pool
    if not is_out:
        return None
    # Shredded ones too: they were there.
    npcs = Character._base_manager.filter(campaign=viewer.campaign, pk__in=is_out).order_by("pk")
    shown = ("name", "drawing", "physical_health", "build") if viewer.is_gm else ("name", "drawing")
    rows = _as_they_stood(viewer.campaign, npcs, story[-1].sequence)
    return {
        "name": name,
        "bowls": ShownBowls(pool),
        "npcs": [{key: row[key] for key in shown} | {"is_out": is_out[row["pk"]]} for row in rows],
    }


def _as_they_stood(campaign: Campaign, characters: QuerySet[Character], sequence: int) -> list[dict[str, Any]]:
    """Each value is the last one written by then. Failing that, it is what the next change found, or else today's."""
    rows: dict[tuple[str, int], dict[str, Any]] = {
        ("campaigns.campaign", campaign.pk): {"house_settings": campaign.house_settings}
    }
    rows |= {("characters.character", row["pk"]): dict(row) for row in characters.values("pk", *_COLUMNS)}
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
    for row in rows.values():
        row["build"] = Build({key: row[key] for key in SECONDARIES}, house)
        row["drawing"] = drawing_of(row["family"], row["face"], row["emblem"])
    return list(rows.values())
