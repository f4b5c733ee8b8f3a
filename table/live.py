"""Which live page a listener wants, whether they may still have it, and its regions."""

import enum
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from django.contrib.sessions.models import Session as LogIn
from django.db.models import Q, QuerySet
from django.utils import timezone, translation
from django.utils.crypto import constant_time_compare

from campaigns.access import Role, Viewer
from campaigns.models import Campaign, User
from core import presence, regions
from core.phones import Vantage
from core.prepared import first, prepared
from core.regions import Region, Rendered
from table import reader
from table.pages import attendance, gm, people, players, screen, sheet, summons
from table.secrets import seen_by


class Page(enum.StrEnum):
    GM = "table"
    GM_PLAIN = "plain"
    PEOPLE = "people"
    PHONE = "phone"
    SHEET = "sheet"
    SCREEN = "screen"
    # Only the banner, above a page of the campaign or away from it.
    SUMMONS = "summons"
    SUMMONS_AWAY = "away"


@dataclass(frozen=True)
class Wanted:
    page: Page
    character: int | None = None
    # The one that a GM's page is about.
    seat: int | None = None
    # The fight during which the GM asked for a plain action. The wish ends with it.
    fight: int | None = None
    vantage: Vantage = field(default_factory=Vantage)
    # A GM wants it as that seat sees it.
    is_preview: bool = False
    # The room's screen, laid over a video stream.
    is_overlay: bool = False


@dataclass(frozen=True)
class Right:
    """It is checked again at every change."""

    user: int | None = None
    seat: int | None = None
    # The key of a seat or of a GM's log-in, or the screen's token.
    secret: str = ""
    # A GM's. Changing the password ends every other log-in.
    password_hash: str = ""


@dataclass(frozen=True)
class Ticket:
    campaign: int
    wanted: Wanted
    right: Right
    language: str
    zone: str

    @property
    def who(self) -> str:
        """For `core.presence`."""
        return attendance.name(user=self.right.user, seat=self.right.seat)


class Pages:
    """Any page of a campaign, from one reading of it."""

    def __init__(self, campaign: Campaign, wanted: Collection[Wanted]) -> None:
        self.campaign = campaign
        open_sheets = {one.character for one in wanted if one.character}
        is_for_the_gm = any(one.page in (Page.GM, Page.GM_PLAIN) for one in wanted)
        self.table = reader.read(campaign, open_sheets, with_scenario=is_for_the_gm)
        self.connected = presence.register.connected(campaign.topic)
        self.access = people.Access.read(campaign) if any(one.page == Page.PEOPLE for one in wanted) else None

    def roots(self, viewer: Viewer, wanted: Wanted) -> list[Region]:
        """None at all if it is not theirs to see."""
        table, seat = seen_by(viewer, self.table), viewer.seat
        match wanted.page:
            case _ if seat and seat.is_removed:
                # A live page that gets nothing reloads, and so learns why. A banner has to say it.
                return [summons.shut_out()] if wanted.page in (Page.SUMMONS, Page.SUMMONS_AWAY) else []
            case Page.GM | Page.GM_PLAIN if viewer.is_gm:
                is_that_fight = wanted.fight in (None, table.encounter and table.encounter.pk)
                is_plain = wanted.page == Page.GM_PLAIN and is_that_fight
                may_allow = wanted.vantage.may_allow
                return [gm.page(table, self.connected, may_allow_phones=may_allow, wants_plain_action=is_plain)]
            case Page.PEOPLE if viewer.is_gm and self.access:
                return [people.page(table, viewer, self.access, wanted.vantage.reach, wanted.seat, self.connected)]
            case Page.PHONE if not viewer.is_gm:
                return [players.phone(table, seat)]
            case Page.SCREEN if viewer.role == Role.SCREEN:
                token, origin = self.campaign.screen_token, wanted.vantage.reach.best
                return [screen.page(table, token, origin, is_overlay=wanted.is_overlay)]
            case Page.SHEET if one := table.sheet(wanted.character):
                return [
                    sheet.page(table, viewer, one),
                    *([summons.banner(table, seat, is_away=False)] if seat else []),
                ]
            case Page.SUMMONS | Page.SUMMONS_AWAY if seat and not self.campaign.is_archived:
                return [summons.banner(table, seat, is_away=wanted.page == Page.SUMMONS_AWAY)]
        return []


def render(tickets: Collection[Ticket]) -> Iterator[tuple[Ticket, Rendered]]:
    campaign = first(lambda pk: Campaign.objects.filter(pk=pk), next(iter(tickets)).campaign)
    if campaign is None:
        return
    pages, rights = Pages(campaign, [ticket.wanted for ticket in tickets]), _Rights(campaign, tickets)
    for ticket in tickets:
        if viewer := rights.viewer(ticket):
            with translation.override(ticket.language), timezone.override(ticket.zone):
                page = regions.render(*pages.roots(viewer, ticket.wanted))
            if page:
                yield ticket, page


class _Rights:
    """Checks them all in three queries at most."""

    def __init__(self, campaign: Campaign, tickets: Collection[Ticket]) -> None:
        self.campaign = campaign
        self.seats = {seat.pk: seat for seat in prepared(lambda of: of.seats.all(), campaign)}
        keys = tuple({ticket.right.secret for ticket in tickets if ticket.right.user})
        log_ins = prepared(lambda keys: LogIn.objects.filter(pk__in=keys), keys)
        self.log_ins = {one.pk for one in log_ins if one.expire_date > timezone.now()}
        gms = prepared(_gms, campaign, campaign.owner_id or 0) if keys else []
        self.hashes = {gm.pk: gm.get_session_auth_hash() for gm in gms}

    def viewer(self, ticket: Ticket) -> Viewer | None:
        campaign, right, wanted = self.campaign, ticket.right, ticket.wanted
        if right.user:
            if right.secret not in self.log_ins or self.hashes.get(right.user) != right.password_hash:
                return None
            viewer = Viewer(campaign, Role.OWNER if right.user == campaign.owner_id else Role.CO_GM)
            is_preview = wanted.is_preview or wanted.page == Page.PHONE
            seat = self.seats.get(wanted.seat or 0)
            return viewer.as_player(seat if seat and not seat.is_removed else None) if is_preview else viewer
        if right.seat:
            seat = self.seats.get(right.seat)
            is_theirs = seat and constant_time_compare(right.secret, seat.key)
            return Viewer(campaign, Role.PLAYER, seat) if is_theirs else None
        return Viewer(campaign, Role.SCREEN) if constant_time_compare(right.secret, campaign.screen_token) else None


def _gms(campaign: Campaign, owner: int) -> QuerySet[User]:
    return User.objects.filter(Q(pk=owner) | Q(shared_campaigns=campaign), is_active=True)
