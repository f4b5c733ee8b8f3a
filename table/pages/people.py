"""Who may come to the table. Only GMs see it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

from django.conf import settings

from campaigns.access import Viewer
from campaigns.models import Campaign, ScreenCode
from characters.models.character import LIVING
from core.phones import Reach
from core.regions import MAIN, Region
from table.pages import attendance
from table.pages.shared import part
from table.state import Table
from table.values import Named


@dataclass(frozen=True)
class Code:
    digits: str
    expires: datetime

    def __str__(self) -> str:
        return f"{self.digits[:3]} {self.digits[3:]}"


@dataclass(frozen=True)
class Access:
    """What this page shows besides the table."""

    invitation_path: str
    is_door_closed: bool
    screen_path: str
    screen_code: Code | None
    owner: Named
    co_gms: tuple[Named, ...]

    @classmethod
    def read(cls, campaign: Campaign) -> Self:
        co_gms = tuple(Named(*row) for row in campaign.co_gms.order_by("pk").values_list("pk", "username"))
        owner = Named(campaign.owner.pk, campaign.owner.username) if campaign.owner else Named(0, "")
        found = ScreenCode.valid().filter(campaign=campaign).first()
        code = Code(found.digits, found.expires) if found else None
        return cls(campaign.invitation_path, campaign.is_door_closed, campaign.screen_path, code, owner, co_gms)


def page(
    table: Table, viewer: Viewer, access: Access, reach: Reach, returning: int | None, connected: frozenset[str]
) -> Region:
    characters = tuple(one.badge for one in table.sheets if not one.is_npc and one.status in LIVING)
    seats = [
        part(
            table,
            f"seat{seat.pk}",
            "people/seat.html",
            seat=seat,
            characters=characters,
            reach=reach,
            presence=attendance.state(attendance.name(seat=seat.pk), connected),
        )
        for seat in table.seats
    ]
    gms = [
        part(
            table,
            f"gm{gm.pk}",
            "people/gm.html",
            gm=gm,
            owns=gm == access.owner,
            may_change=viewer.is_owner,
            presence=attendance.state(attendance.name(user=gm.pk), connected) if access.co_gms else "",
        )
        for gm in (access.owner, *access.co_gms)
    ]
    return part(
        table,
        MAIN,
        "people/page.html",
        access=access,
        reach=reach,
        is_hosted=bool(settings.HOSTS),
        is_owner=viewer.is_owner,
        players_see_odds=table.players_see_odds,
        returning=next((seat for seat in table.seats if seat.pk == returning), None),
        seats=seats,
        screen_presence=attendance.state(attendance.SCREEN, connected),
        gms=gms,
        shows_invitation=bool(table.screen_invitation),
    )
