"""Which table a phone goes back to, when it is seated at several."""

from datetime import timedelta

from django.http import HttpRequest
from django.utils import timezone

from campaigns.access import held_seats
from campaigns.models import Seat
from characters.models import Status
from sessions.models import Action, Session

# GMs forget to close a session. One in which nothing has happened for this long is not being played.
IDLE = timedelta(hours=6)


def current_seat(request: HttpRequest) -> Seat | None:
    """The one that is called to roll, or else whose session is under way, or else whose table was opened last."""
    seats = held_seats(request)
    return max(reversed(seats), key=_urgency) if len(seats) > 1 else next(iter(seats), None)


def _urgency(seat: Seat) -> int:
    campaign = seat.campaign
    if seat.is_removed or campaign.is_archived:
        return 0
    latest = campaign.entries.values_list("time", flat=True).last()
    is_open = Session.objects.filter(mission__campaign=campaign, is_open=True).exists()
    if not (is_open and latest and timezone.now() - latest < IDLE):
        return 1
    dice_are_out = Action.objects.filter(mission__campaign=campaign, status=Action.Status.OPEN).exists()
    return 3 if dice_are_out and seat.characters.filter(status=Status.SQUAD).exists() else 2
