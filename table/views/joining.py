"""The links that players open. A chat app's preview opens them too, so only a POST changes anything."""

from collections.abc import Iterator
from dataclasses import replace

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from campaigns.access import Role, Viewer, find_viewer, hold_seat
from campaigns.forms import JoinForm
from campaigns.models import Campaign, Seat
from campaigns.models.seat import MAX_SEATS
from characters.address import holds_a_character
from characters.models import Character
from characters.views import portrait_of
from core import limits
from core.error_views import expired_link
from core.errors import Refusal
from core.keys import request_key
from sessions.engine.declaration import execute
from table.values import Offer
from table.views.builder import carried_by


@transaction.atomic
def _take_seat(request: HttpRequest, campaign: Campaign, form: JoinForm) -> Seat | None:
    campaign.refresh_from_db(from_queryset=Campaign.objects.select_for_update())
    # A second tap may land on another character: the first one stands.
    seats, key, name = list(campaign.present_seats), request_key(request, but_for="offer"), form.cleaned_data["name"]
    if earlier := next((seat for seat in seats if key and seat.creation_key == key), None):
        return earlier
    if campaign.is_door_closed:
        return None
    if name.casefold() in (seat.name.casefold() for seat in seats):
        form.add_error(
            "name", _("That name is taken. If it is you, ask the GM for the link that gives your seat back.")
        )
    elif len(seats) >= MAX_SEATS:
        form.add_error("name", _("This table is full: it has %s seats.") % MAX_SEATS)
    else:
        campaign.announce()
        seat = campaign.seats.create(name=name, creation_key=key)
        if offer := request.POST.get("offer"):
            execute(Viewer(campaign, Role.PLAYER, seat), "pick", {"offer": offer})
        return seat
    return None


def _offers(campaign: Campaign) -> Iterator[Offer]:
    for character in () if campaign.is_door_closed else Character.on_offer(campaign):
        # A stranger cannot load a portrait from its usual address.
        args, version = [campaign.invitation_token, character.pk], character.portrait_id
        address = reverse("offered_portrait", args=args, query={"v": version}) if version else ""
        yield replace(Offer.of(character), portrait_url=address)


def _onward(request: HttpRequest, campaign: Campaign) -> str:
    """The table or, for somebody who brings a character in the address, the form that checks it."""
    if holds_a_character(carried_by(request)) and not request.POST.get("offer"):
        return f"{reverse('play:new_character', args=[campaign.slug])}?{request.META['QUERY_STRING']}"
    return reverse("play:phone", args=[campaign.slug])


def join(request: HttpRequest, token: str) -> HttpResponse:
    campaign = Campaign.objects.filter(invitation_token=token, is_archived=False).first()
    if campaign is None:
        return expired_link(request)
    onward = _onward(request, campaign)
    if find_viewer(request, campaign.slug):
        return redirect(onward)
    form = JoinForm(request.POST if request.method == "POST" else None)
    if form.is_bound:
        limits.JOINS.spend(limits.address(request))
    faults = []
    try:
        if form.is_valid() and (seat := _take_seat(request, campaign, form)):
            hold_seat(request, seat)
            return redirect(onward)
    except Refusal as refused:  # No seat was taken either.
        faults = refused.messages
    context = {"table_name": campaign.name, "form": form, "is_closed": campaign.is_door_closed}
    context |= {"offers": list(_offers(campaign)), "faults": faults}
    return render(request, "table/join.html", context, status=403 if campaign.is_door_closed else 200)


@require_safe
def offered_portrait(request: HttpRequest, token: str, pk: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign, invitation_token=token, is_archived=False, is_door_closed=False)
    return portrait_of(get_object_or_404(Character.on_offer(campaign), pk=pk))


def return_to_seat(request: HttpRequest, token: str) -> HttpResponse:
    seats = Seat.objects.select_related("campaign").filter(return_token=token, is_removed=False)
    if request.method != "POST":
        seat = seats.first()
        return render(request, "table/return.html", {"seat": seat}) if seat else expired_link(request)
    key = request_key(request)  # It covers the address, and so the token.
    with transaction.atomic():
        if seat := seats.select_for_update().first():
            seat.renew(request_key=key)
        elif key:  # A second tap makes the browser drop the answer to the first, with its cookie.
            seat = Seat.objects.filter(creation_key=key, is_removed=False).first()
    if seat is None:
        return expired_link(request)
    hold_seat(request, seat)
    return redirect("play:phone", seat.campaign.slug)
