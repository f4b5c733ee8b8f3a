"""Replacing the dead: the GM's requisitions, and the button with which a player asks for the signal."""

from collections.abc import Iterator

from core.regions import Region
from sessions.rules.players import have_one_player
from table.pages.shared import part
from table.state import Table
from table.values import DeathValue


def requisition(table: Table, death: DeathValue) -> Region:
    reserve = [one.badge for one in table.reserve]
    own = tuple(one for one in reserve if have_one_player(one, death.character))
    spare = tuple(one for one in reserve if not (one.seat_id or one.player))
    return part(
        table,
        f"requisition{death.pk}",
        "parts/requisition.html",
        death=death,
        own=own,
        spare=spare,
        others=tuple(one for one in reserve if one not in own + spare),
        can_signal=bool(table.squad),
        asker=table.asker_for(death),
        in_combat=bool(table.encounter),
        is_guaranteed=table.next_request_is_guaranteed,
    )


def unclaimed(table: Table) -> Iterator[Region]:
    """Asks the GM whether a player who waits with a spare is the one behind a death that belongs to no seat."""
    seated = {seat.pk for seat in table.seats}
    deaths = tuple(death for death in table.waiting if death.character.seat_id not in seated)
    for seat in table.seats if deaths else ():
        ready = table.spare_of(seat.pk)
        if ready and not table.characters_of(seat.pk) and not table.waiting_of(seat.pk, seat.name):
            values = {"seat": seat, "character": ready.badge, "deaths": deaths}
            yield part(table, f"unclaimed{seat.pk}", "parts/prompts.html#unclaimed", **values)


def signals(table: Table, seat_id: int) -> Iterator[Region]:
    """On the phone of a living member."""
    members = table.characters_of(seat_id)
    if not (members and table.squad and table.is_in_session):
        return
    for death in table.waiting:
        if death.needs_a_signal:
            values = {"death": death, "character": members[0].pk, "asker": table.asker_for(death)}
            yield part(table, f"signal{death.pk}", "parts/signal.html", **values)
