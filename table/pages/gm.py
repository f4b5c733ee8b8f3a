"""The GM's table."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from characters.models import Status
from core.regions import MAIN, Region, group, region
from sessions.rules.pool import DICE_PER_CHARACTER
from table import choices
from table.pages import action, draw, shared
from table.pages.shared import part
from table.state import Table
from table.values import Badge, DeathValue, Sheet


def page(table: Table, *, wants_plain_action: bool) -> Region:
    return part(
        table,
        MAIN,
        "gm.html",
        session=table.session,
        briefing=shared.briefing(table),
        undo=part(table, "undo", "parts/undo.html", entry=table.to_undo),
        drawers=list(_drawers(table)),
        pools=shared.pools(table) or "",
        stage=group("stage", _stage(table, wants_plain_action)),
        roster=_roster(table),
        log=shared.log(table),
    )


def _badges(sheets: tuple[Sheet, ...]) -> tuple[Badge, ...]:
    return tuple(one.badge for one in sheets)


def notes(table: Table, subject: str, title: object = "") -> Region:
    values = {"subject": subject, "notes": table.gm_notes[subject], "title": title, "campaign": table.campaign}
    return region(f"notes-on-{subject}", "sessions/gm_notes.html", **values)


def _drawers(table: Table) -> Iterator[Region]:
    yield part(table, "note-tools", "drawers/notes.html")
    if (mission := table.mission) and (session := table.session):
        npc_pool = table.encounter and table.encounter.pool
        yield part(
            table, "bowl-tools", "drawers/bowls.html", pool=table.pool, npc_pool=npc_pool, squad_size=table.squad_size
        )
        npcs = _badges(table.having(Status.RESERVE, is_npc=True))
        yield part(table, "combat-tools", "drawers/combat.html", in_combat=bool(npc_pool), plans=table.plans, npcs=npcs)
        yield part(
            table,
            "mission-tools",
            "drawers/mission.html",
            mission=mission,
            session=session,
            is_wiped_out=table.is_wiped_out,
            notes=[notes(table, f"mission-{mission.pk}", _("Mission")), notes(table, f"session-{session.pk}", session)],
        )
    yield part(table, "print-tools", "drawers/print.html")
    yield part(table, "shortcuts", "drawers/shortcuts.html")


def _stage(table: Table, wants_plain_action: bool) -> Iterator[Region | None]:
    yield shared.previously(table)
    if table.action:
        yield action.open_action(table, table.action)
        return
    for seat, one in table.seats_without_a_character:
        if one.pk not in seat.dismissed:
            yield part(table, f"door{seat.pk}-{one.pk}", "parts/door.html", seat=seat, character=one.badge)
    if seats := table.empty_handed_seats:
        yield part(table, "new-seats", "people/new_seats.html", seats=seats)
    if not table.mission:
        yield from _in_the_realms(table)
    elif not (table.session and table.session.is_open):
        yield part(table, "adjourned", "parts/adjourned.html")
    else:
        yield action.result(table)
        yield from _next_steps(table, in_combat=bool(table.encounter) and not wants_plain_action)


def _in_the_realms(table: Table) -> Iterator[Region]:
    if table.last_mission:
        yield shared.ending(table)
        yield part(table, "award", "drawers/award.html", characters=table.squad + table.absent)
    size = len(table.squad)
    yield part(table, "orders", "parts/orders.html", drafts=table.drafts, size=size, dice=DICE_PER_CHARACTER * size)


def _next_steps(table: Table, *, in_combat: bool) -> Iterator[Region]:
    if table.is_wiped_out:
        yield part(table, "wipe-out", "parts/prompts.html#wipe_out")
    yield from (_requisition(table, death) for death in table.waiting)
    if not table.squad:
        return
    if not table.pool.pot:
        yield part(table, "empty-pot", "parts/prompts.html#empty_pot", pool=table.pool)
    if table.encounter:
        values = {"round": table.encounter.rounds + 1, "in_combat": in_combat, "has_npcs": bool(table.npcs)}
        yield part(table, "modes", "parts/prompts.html#modes", **values)
    if in_combat and not table.npcs:
        yield part(table, "combat-over", "parts/prompts.html#combat_over")
    elif in_combat or table.pool.pot:
        yield draw.form(table, choices.next_round(table) if in_combat else choices.next_action(table))


def _requisition(table: Table, death: DeathValue) -> Region:
    return part(
        table,
        f"requisition{death.pk}",
        "parts/requisition.html",
        death=death,
        reserve=_badges(table.reserve),
        can_signal=bool(table.squad),
        is_guaranteed=table.next_request_is_guaranteed,
    )


def _roster(table: Table) -> Region:
    return part(
        table,
        "roster",
        "parts/roster.html",
        is_guaranteed=table.next_request_is_guaranteed,
        waiting=table.waiting,
        fight=table.encounter and table.encounter.name,
        squad=[_member(table, one) for one in table.squad],
        npcs=[_member(table, one) for one in table.npcs],
        newcomers=part(table, "newcomers", "drawers/newcomers.html", characters=_badges(table.absent + table.reserve)),
    )


def _member(table: Table, one: Sheet) -> Region:
    gauges = [
        part(table, f"{track.key}{one.pk}", "parts/member.html#gauge", character=one.badge, track=track)
        for track in one.tracks[: 1 if one.is_npc else 2]
    ]
    who = part(table, f"who{one.pk}", "parts/member.html#who", character=one.badge)
    return part(
        table, f"member{one.pk}", "parts/member.html", character=one, who=who, gauges=gauges, fate=fate(table, one)
    )


def fate(table: Table, one: Sheet) -> Region:
    return part(table, f"fate{one.pk}", "drawers/fate.html", character=one.badge, is_standing=one.physical_health > 0)
