"""The table's three live pages: the GM's, a player's and the room's screen."""

import secrets
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from django.contrib.sessions.backends.db import SessionStore
from django.template.loader import render_to_string
from django.utils import timezone, translation

from campaigns.access import Role, Viewer, gm_role
from campaigns.models import Campaign, Seat
from table.choices import next_action, next_round
from table.forecast import forecast, forecast_of_call
from table.seat import seen_from
from table.state import Table

GM, GM_PLAIN, PHONE, SCREEN = "table", "plain", "phone", "screen"
TEMPLATES = {
    GM: "table/gm.html",
    GM_PLAIN: "table/gm.html",
    PHONE: "table/phone.html",
    SCREEN: "table/screen.html",
}


@dataclass(frozen=True)
class Ticket:
    """What a stream shows, and its right to. The right is checked again at every change."""

    campaign: int
    page: str
    language: str
    zone: str
    user: int | None = None
    seat: int | None = None
    # The key of a seat or of a GM's session, or the screen's token.
    secret: str = ""


class Pages:
    """Each page's context, for one state of a campaign. What all the players see is read and rendered once."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.public = Table(Viewer(campaign, Role.SCREEN))
        self._shared: dict[tuple[str, str], dict[str, str]] = {}

    def context(self, page: str, viewer: Viewer) -> dict[str, Any]:
        context: dict[str, Any] = {"campaign": self.campaign, "viewer": viewer, "page": page}
        if page in (PHONE, SCREEN):
            return context | self._public_context(viewer.seat)
        table = context["table"] = Table(viewer, beside=self.public)
        if table.action and not table.action.is_rolled:
            context["forecast"] = forecast_of_call(table)
        elif table.mission and not table.action:
            in_combat = bool(table.encounter) and page == GM
            choices = next_round(table) if in_combat else next_action(table)
            context |= {"in_combat": in_combat, "choices": choices, "forecast": forecast(table, choices)}
            # The browser keeps the order and the odds that it has worked out, for as long as this stays the same.
            context["basis"] = f"{in_combat}-{table.taken_back and table.taken_back.pk}"
        return context

    def _public_context(self, seat: Seat | None) -> dict[str, Any]:
        table, reader = self.public, (translation.get_language(), timezone.get_current_timezone_name())
        if reader not in self._shared:
            context = {"campaign": self.campaign, "viewer": table.viewer, "table": table}
            if self.campaign.players_see_odds and table.action and not table.action.is_rolled:
                context["forecast"] = forecast_of_call(table)
            parts = ("briefing", "pools", "stage", "roster", "log")
            self._shared[reader] = {part: render_to_string(f"table/public.html#{part}", context) for part in parts}
        return {"table": table, "shared": self._shared[reader], "seat": seen_from(table, seat) if seat else None}


def render(tickets: Collection[Ticket]) -> Iterator[tuple[Ticket, str]]:
    campaign = Campaign.objects.filter(pk=next(iter(tickets)).campaign).first()
    if campaign is None:
        return
    pages, seats = Pages(campaign), campaign.present_seats.in_bulk()
    # Phones first: they are many and quick, and the GM's page is neither.
    for ticket in sorted(tickets, key=lambda ticket: ticket.page not in (PHONE, SCREEN)):
        if viewer := _viewer(ticket, campaign, seats.get(ticket.seat)):
            with translation.override(ticket.language), timezone.override(ticket.zone):
                page = render_to_string(f"{TEMPLATES[ticket.page]}#content", pages.context(ticket.page, viewer))
            yield ticket, page


def _viewer(ticket: Ticket, campaign: Campaign, seat: Seat | None) -> Viewer | None:
    if ticket.page == SCREEN:
        return Viewer(campaign, Role.SCREEN) if secrets.compare_digest(ticket.secret, campaign.screen_token) else None
    if ticket.user is None:
        return Viewer(campaign, Role.PLAYER, seat) if seat and secrets.compare_digest(ticket.secret, seat.key) else None
    role = gm_role(campaign, ticket.user)
    if role is None or not SessionStore().exists(ticket.secret):  # Dismissed, or logged out.
        return None
    return Viewer(campaign, Role.PLAYER, seat) if ticket.page == PHONE else Viewer(campaign, role)
