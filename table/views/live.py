from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone, translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from campaigns.access import Role, Viewer, find_viewer, gm_or_404, held_seats, seat_in_query, viewer_or_404
from campaigns.models import Campaign
from core import live as streams
from core.db import snapshot
from core.error_views import expired_link
from core.errors import Invalid
from core.text import whole_number
from sessions.engine.declaration import MOVES
from sessions.moves.draws import in_order
from table import live
from table.forecast import forecast
from table.seat import seen_from
from table.state import Table


def _live_page(request: HttpRequest, page: str, viewer: Viewer, stream: str, version: int, **more: Any) -> HttpResponse:
    context = live.Pages(viewer.campaign).context(page, viewer) | {"stream": stream, "version": version, **more}
    response = render(request, live.TEMPLATES[page], context)
    response["X-Version"] = version
    return response


def _stream_url(request: HttpRequest, slug: str, page: str) -> str:
    seat = whole_number(request.GET.get("seat", ""))
    return reverse("play:stream", args=[slug], query={"page": page, "seat": seat})


@require_safe
@never_cache
@snapshot()
def table(request: HttpRequest, slug: str) -> HttpResponse:
    version, viewer = streams.version(), viewer_or_404(request, slug)
    if not viewer.is_gm:
        return redirect("play:phone", slug)
    page = live.GM_PLAIN if "plain" in request.GET else live.GM
    return _live_page(request, page, viewer, _stream_url(request, slug, page), version)


@require_safe
@never_cache
@snapshot()
def phone(request: HttpRequest, slug: str) -> HttpResponse:
    """A player's page. A GM gets it as that player would."""
    version, viewer = streams.version(), viewer_or_404(request, slug)
    is_preview = viewer.is_gm
    if is_preview:
        viewer = Viewer(viewer.campaign, Role.PLAYER, seat_in_query(request, viewer.campaign))
    return _live_page(
        request, live.PHONE, viewer, _stream_url(request, slug, live.PHONE), version, is_preview=is_preview
    )


@require_safe
@never_cache
@snapshot()
def screen(request: HttpRequest, token: str) -> HttpResponse:
    version, campaign = streams.version(), Campaign.objects.filter(screen_token=token).first()
    if campaign is None:
        return expired_link(request)
    return _live_page(
        request, live.SCREEN, Viewer(campaign, Role.SCREEN), reverse("screen_stream", args=[token]), version
    )


@require_safe
@never_cache
@snapshot()
def summons(request: HttpRequest) -> HttpResponse:
    """Asked every few seconds by a player's other pages. With no campaign, they are away from any: at Têtrô, say."""
    seats, slug = held_seats(request).select_related("campaign"), request.GET.get("campaign")
    seat = next((seat for seat in seats.reverse() if slug in (None, seat.campaign.slug)), None)
    if seat is None or seat.campaign.is_archived:
        return HttpResponse()
    state = Table(Viewer(seat.campaign, Role.PLAYER, seat))
    return render(request, "table/summons.html", {"table": state, "seat": seen_from(state, seat), "is_away": not slug})


def _listen(campaign: Campaign, page: str, **right: Any) -> HttpResponseBase:
    ticket = live.Ticket(campaign.pk, page, translation.get_language(), timezone.get_current_timezone_name(), **right)
    return streams.stream(campaign.topic, ticket, live.render)


@require_safe
def stream(request: HttpRequest, slug: str) -> HttpResponseBase:
    viewer, page = find_viewer(request, slug), request.GET.get("page", live.GM)
    if viewer is None:
        return streams.farewell()
    if viewer.seat:
        return _listen(viewer.campaign, live.PHONE, seat=viewer.seat.pk, secret=viewer.seat.key)
    page = page if page in (live.PHONE, live.GM_PLAIN) else live.GM
    return _listen(
        viewer.campaign,
        page,
        user=request.user.pk,
        secret=request.session.session_key,
        seat=whole_number(request.GET.get("seat", "")) or None,
    )


@require_safe
def screen_stream(request: HttpRequest, token: str) -> HttpResponseBase:
    campaign = Campaign.objects.filter(screen_token=token).first()
    return _listen(campaign, live.SCREEN, secret=token) if campaign else streams.farewell()


@require_safe
@snapshot()
def odds(request: HttpRequest, slug: str) -> HttpResponse:
    state = Table(gm_or_404(request, slug))
    try:
        asked = MOVES["throw-round" if "npc_characteristic" in request.GET else "throw"].inputs.read(
            state.viewer, request.GET
        )
    except Invalid as invalid:
        return render(request, "core/error.html#faults", {"faults": invalid.messages})
    if state.mission is None:
        return HttpResponse()
    asked |= {side: in_order(asked[side], asked["order"]) for side in asked.keys() & {"participants", "npcs"}}
    return render(request, "table/parts/forecast.html", {"forecast": forecast(state, asked)})
