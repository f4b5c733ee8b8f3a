"""Who may come to the table. Only GMs see it."""

from dataclasses import dataclass
from typing import Self

from django.conf import settings

from campaigns.access import Viewer
from campaigns.models import Campaign
from characters.models.character import LIVING
from core.regions import MAIN, Region
from table.pages.shared import part
from table.state import Table
from table.values import Named


@dataclass(frozen=True)
class Access:
    """What this page shows besides the table."""

    invitation_path: str
    is_door_closed: bool
    screen_path: str
    owner: str
    co_gms: tuple[Named, ...]

    @classmethod
    def read(cls, campaign: Campaign) -> Self:
        co_gms = tuple(Named(*row) for row in campaign.co_gms.order_by("pk").values_list("pk", "username"))
        owner = campaign.owner.username if campaign.owner else ""
        return cls(campaign.invitation_path, campaign.is_door_closed, campaign.screen_path, owner, co_gms)


@dataclass(frozen=True)
class Addresses:
    # Empty when only this machine can reach the server.
    shareable: tuple[str, ...] = ()
    own: str = ""

    @property
    def best(self) -> str:
        return self.shareable[0] if self.shareable else self.own


def page(table: Table, viewer: Viewer, access: Access, addresses: Addresses, returning: int | None) -> Region:
    characters = tuple(one.badge for one in table.sheets if not one.is_npc and one.status in LIVING)
    seats = [
        part(table, f"seat{seat.pk}", "people/seat.html", seat=seat, characters=characters, origin=addresses.best)
        for seat in table.seats
    ]
    return part(
        table,
        MAIN,
        "people/page.html",
        access=access,
        addresses=addresses,
        is_hosted=bool(settings.HOSTS),
        is_owner=viewer.is_owner,
        players_see_odds=table.players_see_odds,
        returning=next((seat for seat in table.seats if seat.pk == returning), None),
        seats=seats,
    )
