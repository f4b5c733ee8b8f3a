"""The regions that several pages have in common."""

from typing import Any

from core.regions import Region, region
from sessions.bowls import ShownBowls
from sessions.engine.facts import Bowls
from sessions.rules.action import Side
from sessions.rules.pool import Pool
from table.state import Table


def part(table: Table, name: str, template: str, /, **values: Any) -> Region:
    """A region whose template is under table/, and knows its campaign."""
    return region(name, f"table/{template}", campaign=table.campaign, **values)


def briefing(table: Table, *, with_link: bool = True) -> Region:
    return part(
        table, "briefing", "parts/briefing.html", mission=table.mission, session=table.session, with_link=with_link
    )


def gm_notes(table: Table, subject: str, title: object = "") -> Region:
    values = {"subject": subject, "notes": table.notes_on(subject), "title": title, "campaign": table.campaign}
    return region(f"notes-on-{subject}", "sessions/gm_notes.html", **values)


def pools(table: Table) -> Region | None:
    if not table.mission:
        return None
    # Damage leaves the last roll's mark on the bowls.
    last = next((line.facts for line in table.entries if not line.facts.is_aftermath), None)
    roll = table.roll
    sides = [_bowls("squad", table.pool, roll.squad if roll else None, last.bowls if last else None)]
    if table.encounter:
        sides.append(
            _bowls("npcs", table.encounter.pool, roll.npcs if roll else None, last.npc_bowls if last else None)
        )
    return region("pools", "table/parts/pools.html", sides=sides)


def _bowls(side: str, pool: Pool, on_the_table: Side | None, last: Bowls | None) -> Region:
    before, after = (last.before, last.after) if last else (None, None)
    changes = (after.pot - before.pot, after.cemetery - before.cemetery) if before and after else (0, 0)
    shown = ShownBowls(pool, on_the_table.dice if on_the_table else 0, *changes)
    return region(f"bowls-{side}", "sessions/bowls.html", bowls=shown, side=side)


def log(table: Table) -> Region:
    # Unsigned, most entries are the same for the GM as for the players, and so are rendered once.
    entries = [
        region(f"entry{line.sequence}", "sessions/entry.html", entry=line.unsigned, reading=False)
        for line in table.entries
    ]
    return region("log", "table/parts/log.html", entries=entries, latest=table.entries[0] if entries else None)


def ending(table: Table) -> Region:
    may_reward = table.is_gm and bool(table.squad)
    return part(
        table, "ending", "parts/ending.html", last=table.last_mission, losses=table.losses, may_reward=may_reward
    )
