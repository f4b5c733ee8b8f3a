"""What one viewer sees of a table. This is the only place where its secrets are taken out."""

from dataclasses import replace

from campaigns.access import Role, Viewer
from characters.models import Status
from sessions.rules.action import Roll
from story.mentions import Text
from table.state import RECENT_ENTRIES, Table
from table.story_values import Handout
from table.values import ActionValue, Sheet


def seen_by(viewer: Viewer, table: Table) -> Table:
    entries = tuple(table.directory.seen_by(viewer, table.entries)[:RECENT_ENTRIES])
    if viewer.is_gm:
        texts = [*table.gm_notes.values(), *table.scenario.texts]
        return replace(
            table,
            entries=entries,
            linked={text: table.directory.linked(viewer, text) for text in texts},
            shown=tuple(replace(one, dossier=_handout(viewer, table, one.dossier)) for one in table.shown),
        )
    last, seat = table.last_session, viewer.seat.pk if viewer.seat else 0
    # Built anew rather than copied, so that what is not named here stays out.
    return Table(
        campaign=table.campaign,
        last_mission=table.last_mission,
        pool=table.pool,
        squad_size=table.squad_size,
        session=table.session,
        encounter=table.encounter,
        action=table.action and _public_action(table.action),
        passed=table.passed,
        sheets=tuple(sheet for sheet in table.sheets if _may_read(viewer, sheet)),
        opponents=table.opponents,
        offers=table.offers,
        deaths=table.deaths,
        entries=entries,
        last_session=last and replace(last, past=last.past.seen_by(viewer)),
        shows_odds=table.players_see_odds,
        players_see_odds=table.players_see_odds,
        shown=tuple(
            replace(one, seat_ids=(seat,) if one.seat_ids else (), dossier=_handout(viewer, table, one.dossier))
            for one in table.shown
            if not one.seat_ids or seat in one.seat_ids
        ),
        clocks=tuple(replace(clock, pk=0) for clock in table.clocks if clock.is_public),
        whispers=tuple(one for one in table.whispers if one.seat_id == seat),
        is_paused=table.is_paused,
        screen_invitation=table.screen_invitation if viewer.role == Role.SCREEN else "",
    )


def _handout(viewer: Viewer, table: Table, handout: Handout | None) -> Handout | None:
    """Its names lead only to what this viewer knows of."""
    return handout and replace(handout, text=table.directory.linked(viewer, handout.written), written=Text("", ""))


def _may_read(viewer: Viewer, sheet: Sheet) -> bool:
    return not sheet.is_npc and (sheet.status != Status.RESERVE or viewer.controls(sheet))


def _public_action(action: ActionValue) -> ActionValue:
    return replace(action, roll=_without_npc_scores(action.roll), first_roll=_without_npc_scores(action.first_roll))


def _without_npc_scores(roll: Roll) -> Roll:
    """House rule: players see the dice that an NPC drew, and not how many it could have."""
    if roll.npcs is None:
        return roll
    return replace(
        roll, against=replace(roll.npcs, hands=tuple(replace(one, score=one.dice) for one in roll.npcs.hands))
    )
