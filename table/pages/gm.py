"""The GM's table."""

from collections.abc import Iterator

from characters.models import Status
from core.regions import MAIN, Region, group
from sessions.moves.draws import on_their_feet
from sessions.rules.pool import DICE_PER_CHARACTER
from table import choices
from table.pages import action, attendance, draw, recap, requisitions, roster, scene, shared
from table.pages.shared import part
from table.state import Table
from table.values import Badge, Named, Sheet


def page(
    table: Table, connected: frozenset[str] = frozenset(), *, may_allow_phones: bool = False, wants_plain_action: bool
) -> Region:
    stage = list(filter(None, _stage(table, wants_plain_action)))
    fight = table.encounter.pk if table.encounter and not wants_plain_action and not table.action else None
    dice = scene.Dice(is_ready=not fight and any(one.name == "draw" for one in stage), fight=fight)
    return part(
        table,
        MAIN,
        "gm.html",
        session=table.session,
        briefing=shared.briefing(table, with_link=False),
        notices=group("notices", scene.notices(table)),
        undo=part(table, "undo", "parts/undo.html", entry=table.to_undo),
        drawers=list(_drawers(table)),
        pools=shared.pools(table) or "",
        stage=group("stage", stage),
        clocks=scene.clocks(table) or "",
        scene=scene.scene(table, dice) or "",
        notes="" if table.scenario.scenes else scene.notes(table) or "",
        on_show=group("on-show", scene.on_show(table, may_allow_phones=may_allow_phones)),
        roster=roster.roster(table),
        attendance=attendance.line(table, connected),
        log=shared.log(table),
    )


def _badges(sheets: tuple[Sheet, ...]) -> tuple[Badge, ...]:
    return tuple(one.badge for one in sheets)


def _drawers(table: Table) -> Iterator[Region]:
    yield part(table, "note-tools", "drawers/notes.html")
    if (mission := table.mission) and (session := table.session):
        npc_pool = table.encounter and table.encounter.pool
        yield part(
            table, "bowl-tools", "drawers/bowls.html", pool=table.pool, npc_pool=npc_pool, squad_size=table.squad_size
        )
        yield _combat_tools(table)
        yield part(
            table,
            "mission-tools",
            "drawers/mission.html",
            mission=mission,
            session=session,
            is_wiped_out=table.is_wiped_out,
            on_leave=_badges(table.absent),
            shows_invitation=bool(table.screen_invitation),
            notes=shared.gm_notes(table, f"session-{session.pk}", session),
        )
    yield part(table, "print-tools", "drawers/print.html")
    yield part(table, "shortcuts", "drawers/shortcuts.html")


def _combat_tools(table: Table) -> Region:
    on_file = table.having(Status.RESERVE, is_npc=True)
    return part(
        table,
        "combat-tools",
        "drawers/combat.html",
        in_combat=bool(table.encounter),
        plans=table.plans,
        cast=tuple((one.badge, 0) for one in on_their_feet(on_file)),
        down=tuple(one.badge for one in on_file if not one.physical_health),
    )


def _stage(table: Table, wants_plain_action: bool) -> Iterator[Region | None]:
    yield recap.card(table)
    if table.action:
        yield action.open_action(table, table.action)
        return
    spare = next((Named(one.pk, one.name) for one in reversed(table.offers) if one.status == Status.SQUAD), None)
    for seat, one in table.seats_without_a_character:
        if one.pk not in seat.dismissed:
            yield part(table, f"door{seat.pk}-{one.pk}", "parts/door.html", seat=seat, character=one.badge, spare=spare)
    if seats := table.empty_handed_seats:
        yield part(table, "new-seats", "people/new_seats.html", seats=seats)
    if not table.mission:
        yield from _in_the_realms(table)
    elif not table.is_in_session:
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
        yield part(table, "wipe-out", "parts/prompts.html#wipe_out", on_leave=_badges(table.absent))
    yield from requisitions.unclaimed(table)
    yield from (requisitions.requisition(table, death) for death in table.waiting)
    if not table.squad:
        return
    if not table.pool.pot:
        yield part(table, "empty-pot", "parts/prompts.html#empty_pot", pool=table.pool)
    has_foes = bool(on_their_feet(table.npcs))
    if fight := table.encounter:
        if has_foes and not fight.pool.pot:
            yield part(table, "empty-npc-pot", "parts/prompts.html#empty_npc_pot", pool=fight.pool)
        values = {"fight": fight.pk, "round": fight.rounds + 1, "in_combat": in_combat, "has_npcs": has_foes}
        yield part(table, "modes", "parts/prompts.html#modes", **values)
    if in_combat and not has_foes:
        yield part(table, "combat-over", "parts/prompts.html#combat_over")
    elif not on_their_feet(table.squad):
        yield part(table, "all-down", "parts/prompts.html#all_down")
    elif in_combat or table.pool.pot:
        yield draw.form(table, choices.next_round(table) if in_combat else choices.next_action(table))
