"""“See as a player” is `?as=SEAT` in a page's address, where 0 stands for any player.

It passes from page to page with the Referer header. So it needs nothing of the links, and stays in its own tab.
"""

from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponseRedirect, QueryDict
from django.urls import reverse

from campaigns.models import Campaign
from core.errors import Answer
from core.http import previous_page
from core.text import whole_number

PARAMETER = "as"


def previewed_seat(request: HttpRequest, campaign: Campaign) -> int | None:
    """None if this GM is not previewing. A page that inherits a preview is first sent to an address that says so."""
    if PARAMETER in request.GET or (_is_phone(request.path, campaign) and "seat" in request.GET):
        return _named_by(request.get_full_path(), campaign)
    seat = _named_by(previous_page(request, ""), campaign)
    if seat is None:
        return _named_by(request.path, campaign)
    if request.method == "GET":
        raise Answer(HttpResponseRedirect(f"{request.get_full_path()}{'&' if request.GET else '?'}{PARAMETER}={seat}"))
    return seat


def _named_by(url: str, campaign: Campaign) -> int | None:
    parts = urlsplit(url)
    if not parts.path.startswith(campaign.get_absolute_url()):
        return None
    query = QueryDict(parts.query)
    if PARAMETER in query:
        return whole_number(query.get(PARAMETER, ""))
    return whole_number(query.get("seat", "")) if _is_phone(parts.path, campaign) else None


def _is_phone(path: str, campaign: Campaign) -> bool:
    """The players' table: a GM who opens it is always previewing."""
    return path == reverse("play:phone", args=[campaign.slug])
