"""The live pages and their streams."""

from typing import Any

from django.contrib.auth import HASH_SESSION_KEY
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from campaigns import preview
from campaigns.access import Role, Viewer, find_viewer, gm_or_404, held_seats, hold_seat, viewer_or_404
from campaigns.models import Campaign, Seat
from core import live as streams
from core import regions
from core.db import snapshot
from core.error_views import expired_link
from core.errors import Invalid
from core.phones import Vantage
from core.text import whole_number
from sessions.engine.declaration import MOVES
from sessions.moves.draws import in_order
from table import live, reader
from table.choices import Choices
from table.forecast import forecast
from table.live import Page, Pages, Right, Ticket, Wanted
from table.seats import current_seat

FRAMES = {Page.PHONE: "table/phone/base.html", Page.SCREEN: "table/screen/base.html"}


def _wanted(request: HttpRequest, page: Page, character: int = 0) -> Wanted:
    seat = whole_number(request.GET.get("seat", "")) or None
    if page in (Page.PEOPLE, Page.SCREEN):
        return Wanted(page, seat=seat, vantage=Vantage.of(request), is_overlay="overlay" in request.GET)
    fight = whole_number(request.GET.get("plain", "")) or None
    vantage = Vantage.of(request) if page in (Page.GM, Page.GM_PLAIN) else Vantage()
    return Wanted(page, character or None, seat, fight, vantage, is_preview=preview.PARAMETER in request.GET)


def _live_page(request: HttpRequest, viewer: Viewer, wanted: Wanted, version: int, **context: Any) -> HttpResponse:
    campaign = viewer.campaign
    pages = Pages(campaign, [wanted])
    if not (roots := pages.roots(viewer, wanted)):
        raise Http404
    query = {"page": wanted.page, "seat": wanted.seat or 0, "character": wanted.character or 0}
    if viewer.is_preview:
        query["seat"] = query[preview.PARAMETER] = viewer.seat.pk if viewer.seat else 0
    query |= {"plain": wanted.fight} if wanted.fight else {}
    sheet = pages.table.sheet(wanted.character)
    defaults = {
        "campaign": campaign,
        "viewer": viewer,
        "page": wanted.page,
        "title": sheet.name if sheet else campaign.name,
        "main": regions.html_of(roots[0]),
        "stream": reverse("play:stream", args=[campaign.slug], query=query),
        "version": version,
    }
    response = render(request, FRAMES.get(wanted.page, "table/live.html"), defaults | context)
    response["X-Version"] = version
    return response


@require_safe
@never_cache
@snapshot()
def table(request: HttpRequest, slug: str) -> HttpResponse:
    version, viewer = streams.version(), viewer_or_404(request, slug)
    if not viewer.is_gm:
        return redirect("play:phone", slug)
    wanted = _wanted(request, Page.GM_PLAIN if "plain" in request.GET else Page.GM)
    return _live_page(request, viewer, wanted, version, section=_("Table"))


@require_safe
@never_cache
@snapshot()
def phone(request: HttpRequest, slug: str) -> HttpResponse:
    """A player's page. A GM gets it as that player would."""
    version, viewer = streams.version(), viewer_or_404(request, slug)
    if viewer.seat and not viewer.is_preview:
        hold_seat(request, viewer.seat)
    return _live_page(request, viewer, _wanted(request, Page.PHONE), version)


@require_safe
@never_cache
@snapshot()
def sheet(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    version, viewer = streams.version(), viewer_or_404(request, slug)
    return _live_page(request, viewer, _wanted(request, Page.SHEET, whole_number(str(pk))), version)


@require_safe
@never_cache
@snapshot()
def people(request: HttpRequest, slug: str) -> HttpResponse:
    version, viewer = streams.version(), gm_or_404(request, slug)
    return _live_page(request, viewer, _wanted(request, Page.PEOPLE), version, section=_("Players"))


@require_safe
@never_cache
@snapshot()
def screen(request: HttpRequest, token: str) -> HttpResponse:
    version, campaign = streams.version(), Campaign.objects.filter(screen_token=token).first()
    if campaign is None:
        return expired_link(request)
    wanted = _wanted(request, Page.SCREEN)
    # The slug is for `trash_site.handover`.
    query = {"table": campaign.slug} | ({"overlay": ""} if wanted.is_overlay else {})
    stream = reverse("screen_stream", args=[token], query=query)
    return _live_page(request, Viewer(campaign, Role.SCREEN), wanted, version, stream=stream)


def _listen(request: HttpRequest, campaign: Campaign, wanted: Wanted, right: Right) -> HttpResponseBase:
    ticket = Ticket(campaign.pk, wanted, right, translation.get_language(), timezone.get_current_timezone_name())
    return streams.stream(request, campaign.topic, ticket, live.render)


@require_safe
def stream(request: HttpRequest, slug: str) -> HttpResponseBase:
    viewer, page = find_viewer(request, slug), request.GET.get("page", "")
    if viewer is None:
        return streams.farewell()
    if viewer.seat:
        right, pages = Right(seat=viewer.seat.pk, secret=viewer.seat.key), [Page.PHONE, Page.SHEET]
    else:
        log_in = request.session
        right = Right(user=viewer.user_id, secret=log_in.session_key or "", password_hash=log_in[HASH_SESSION_KEY])
        pages = [Page.GM, Page.GM_PLAIN, Page.PEOPLE, Page.PHONE, Page.SHEET]
    character = whole_number(request.GET.get("character", ""))
    wanted = _wanted(request, Page(page) if page in pages else pages[0], character)
    return _listen(request, viewer.campaign, wanted, right)


@require_safe
def screen_stream(request: HttpRequest, token: str) -> HttpResponseBase:
    campaign = Campaign.objects.filter(screen_token=token).first()
    if campaign is None:
        return streams.farewell()
    return _listen(request, campaign, _wanted(request, Page.SCREEN), Right(secret=token))


def _summoned(request: HttpRequest) -> tuple[Seat | None, Wanted]:
    """With no campaign in the address, the player is away from any: at Têtrô, say."""
    if slug := request.GET.get("campaign"):
        return next((seat for seat in held_seats(request) if seat.campaign.slug == slug), None), Wanted(Page.SUMMONS)
    seat = current_seat(request)
    return seat if seat and not seat.is_removed else None, Wanted(Page.SUMMONS_AWAY)


@require_safe
@never_cache
@snapshot()
def summons(request: HttpRequest) -> HttpResponse:
    """For other programs: pages listen to its stream."""
    seat, wanted = _summoned(request)
    roots = Pages(seat.campaign, [wanted]).roots(Viewer(seat.campaign, Role.PLAYER, seat), wanted) if seat else []
    return HttpResponse("".join(map(regions.html_of, roots)))


@require_safe
def summons_stream(request: HttpRequest) -> HttpResponseBase:
    seat, wanted = _summoned(request)
    return _listen(request, seat.campaign, wanted, Right(seat=seat.pk, secret=seat.key)) if seat else streams.farewell()


@require_safe
@snapshot()
def odds(request: HttpRequest, slug: str) -> HttpResponse:
    """For the choices that the GM has made so far in the form."""
    viewer, in_combat = gm_or_404(request, slug), "npc_characteristic" in request.GET
    try:
        asked = MOVES["throw-round" if in_combat else "throw"].inputs.read(viewer, request.GET)
    except Invalid as invalid:
        return render(request, "core/error.html#faults", {"faults": invalid.messages})
    if viewer.campaign.in_realms:
        return HttpResponse()
    squad, npcs = (
        [one.pk for one in in_order(asked.get(side, ()), asked["order"])] for side in ("participants", "npcs")
    )
    choices = Choices(
        in_combat=in_combat,
        characteristic=asked["characteristic"],
        npc_characteristic=asked.get("npc_characteristic", ""),
        difficulty=asked.get("difficulty") or Choices.difficulty,
        threshold=asked.get("threshold"),
        participants=tuple(squad),
        npcs=tuple(npcs),
        allow_loners=asked["allow_loners"],
    )
    return render(request, "table/parts/odds.html", {"forecast": forecast(reader.read(viewer.campaign), choices)})
