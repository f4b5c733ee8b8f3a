"""The links that players open. A chat app's preview opens them too, so only a POST changes anything."""

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from campaigns.access import find_viewer, hold_seat
from campaigns.forms import JoinForm
from campaigns.models import Campaign, Seat
from campaigns.models.seat import MAX_SEATS
from core import limits
from core.error_views import expired_link
from core.keys import request_key


@transaction.atomic
def _take_seat(request: HttpRequest, campaign: Campaign, form: JoinForm) -> Seat | None:
    campaign.refresh_from_db(from_queryset=Campaign.objects.select_for_update())
    seats, key, name = list(campaign.present_seats), request_key(request), form.cleaned_data["name"]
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
        return campaign.seats.create(name=name, creation_key=key)
    return None


def join(request: HttpRequest, token: str) -> HttpResponse:
    campaign = Campaign.objects.filter(invitation_token=token, is_archived=False).first()
    if campaign is None:
        return expired_link(request)
    if find_viewer(request, campaign.slug):
        return redirect("play:phone", campaign.slug)
    form = JoinForm(request.POST if request.method == "POST" else None)
    if form.is_bound:
        limits.JOINS.spend(limits.address(request))
    if form.is_valid() and (seat := _take_seat(request, campaign, form)):
        hold_seat(request, seat)
        return redirect("play:phone", campaign.slug)
    context = {"table_name": campaign.name, "form": form, "is_closed": campaign.is_door_closed}
    return render(request, "table/join.html", context, status=403 if campaign.is_door_closed else 200)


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
