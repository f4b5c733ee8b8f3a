"""Both sides' health on the GM's table, and the panel that each name opens."""

from characters import names
from characters.models import Status
from core.prose import Linked
from core.regions import Region
from table.pages.shared import part
from table.state import Table
from table.values import Sheet


def roster(table: Table) -> Region:
    may_join = tuple(one.badge for one in table.absent + table.reserve if not table.is_a_reinforcement(one))
    return part(
        table,
        "roster",
        "parts/roster.html",
        is_guaranteed=table.next_request_is_guaranteed,
        waiting=table.waiting,
        fight=table.encounter and table.encounter.name,
        squad=[_member(table, one) for one in table.squad],
        npcs=[_member(table, one) for one in table.npcs],
        newcomers=part(table, "newcomers", "drawers/newcomers.html", characters=may_join),
    )


def _member(table: Table, one: Sheet) -> Region:
    gauges = [
        part(table, f"{track.key}{one.pk}", "parts/member.html#gauge", character=one.badge, track=track)
        for track in one.tracks[: 1 if one.is_npc else 2]
    ]
    reminder = (_notes_on(table, one) or (one.power.name if one.power else "")) if one.is_npc else ""
    who = part(table, f"who{one.pk}", "parts/member.html#who", character=one.badge, reminder=reminder)
    file = npc_file(table, one, "fight") if one.is_npc else _pockets(table, one)
    return part(
        table,
        f"member{one.pk}",
        "parts/member.html",
        character=one,
        who=who,
        gauges=gauges,
        fate=fate(table, one, file),
    )


def fate(table: Table, one: Sheet, file: Region | None = None) -> Region:
    values = {"is_standing": one.physical_health > 0, "is_a_reinforcement": table.is_a_reinforcement(one)}
    return part(table, f"fate{one.pk}", "drawers/fate.html", character=one.badge, file=file or "", **values)


def _pockets(table: Table, one: Sheet) -> Region:
    others = tuple(other.badge for other in table.squad if other != one)
    values = {"items": one.items, "others": others, "notes": table.notes_on(one.token)}
    return part(table, f"pockets{one.pk}", "drawers/file.html#member", character=one.badge, **values)


def npc_file(table: Table, npc: Sheet, place: str) -> Region:
    values = {"build": npc.build, "power": npc.power, "items": npc.items, "description": npc.description}
    return part(
        table,
        f"{place}-file{npc.pk}",
        "drawers/file.html#npc",
        notes=_notes_on(table, npc),
        **values,
    )


def _notes_on(table: Table, npc: Sheet) -> Linked | str:
    """A copy has none of its own, and goes by those of the NPC whose name it numbers."""
    stem = names.without_number(npc.name)
    kin = [one for one in (*table.npcs, *table.having(Status.RESERVE, is_npc=True)) if one.name == stem]
    return next(filter(None, (table.notes_on(one.token) for one in (npc, *kin))), "")
