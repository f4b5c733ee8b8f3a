"""The ready-made characters on the phone of a player who has none."""

from collections.abc import Iterator

from campaigns.models import Seat
from characters.models import Status
from core.regions import Region
from table.pages.shared import part
from table.state import Table


def to_pick(table: Table, seat: Seat) -> Iterator[Region]:
    if table.characters_of(seat.pk) or table.spare_of(seat.pk):
        return
    is_dead = bool(table.waiting_of(seat.pk, seat.name))
    # A dead player must come back as a reinforcement, so cannot pick one who is in the squad already.
    if offers := tuple(one for one in table.offers if one.status == Status.RESERVE or not is_dead):
        yield part(table, "offers", "offers.html", offers=offers, is_dead=is_dead)
