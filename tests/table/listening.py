"""Listening to a live page without a server."""

import re

from django.contrib.auth import HASH_SESSION_KEY

from core import regions
from table import live
from table.live import Page, Right, Ticket, Wanted


def as_gm(client, campaign, page=Page.GM, language="en", **wanted):
    log_in = client.session
    right = Right(user=campaign.owner_id, secret=log_in.session_key, password_hash=log_in[HASH_SESSION_KEY])
    return Ticket(campaign.pk, Wanted(page, **wanted), right, language, "UTC")


def as_seat(seat, page=Page.PHONE, language="en", **wanted):
    return Ticket(seat.campaign_id, Wanted(page, **wanted), Right(seat=seat.pk, secret=seat.key), language, "UTC")


def as_screen(campaign, language="en"):
    return Ticket(campaign.pk, Wanted(Page.SCREEN), Right(secret=campaign.screen_token), language, "UTC")


def pushed(*tickets):
    """All the HTML that each would get on connecting."""
    return {ticket: b"".join(page.values()).decode() for ticket, page in live.render(tickets)}


class Browser:
    """Reads a stream's messages as live.js does."""

    def __init__(self):
        self.regions = {}

    def receive(self, message):
        data = "\n".join(re.findall(r"^data: (.*)$", message.decode(), re.MULTILINE))
        _nothing, *pieces = re.split(r"<!--(region|gone) ([\w-]+)-->", data)
        for mark, name, html in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
            if mark == "gone":
                del self.regions[name]
            else:
                self.regions[name] = html.encode()

    @property
    def main(self):
        return regions.assemble(self.regions)
