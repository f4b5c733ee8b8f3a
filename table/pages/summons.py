"""The banner above a player's other pages, which calls them back to the table."""

from campaigns.models import Seat
from core.regions import Region, region
from table.pages.players import call_to, turns_of
from table.pages.shared import part
from table.state import Table


def banner(table: Table, seat: Seat, *, is_away: bool) -> Region:
    """They are away when the page is no part of the campaign: Têtrô, say."""
    mine = table.characters_of(seat.pk)
    return part(
        table,
        "summons",
        "summons.html",
        has_a_turn=any(is_awaited for _turn, is_awaited in turns_of(table, seat)),
        call=call_to(table, seat),
        is_declaring=bool(table.action and table.action.is_declaring),
        is_away=is_away,
        in_play=mine[0].name if mine and table.is_in_session else "",
        is_paused=table.is_paused,
        whispers=sum(one.from_gm for one in table.whispers),
        shown=next(iter(table.shown), None),
    )


def shut_out() -> Region:
    return region("summons", "table/shut_out.html")
