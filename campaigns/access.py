"""The one way into a campaign, for pages, streams and commands."""

import enum
from dataclasses import dataclass, replace
from typing import Any

from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from campaigns.models import Campaign, Seat, User
from campaigns.preview import previewed_seat
from core import limits, network
from core.errors import Answer, Forbidden, NotLoggedIn
from core.http import is_htmx, refusal
from core.prepared import first

SEAT_KEYS = "seat_keys"


class Role(enum.Enum):
    OWNER = "owner"
    CO_GM = "co-GM"
    PLAYER = "player"
    SCREEN = "screen"


@dataclass(frozen=True)
class Viewer:
    """Who is looking. Each model's `visible_to(viewer)` decides what they get."""

    campaign: Campaign
    role: Role
    seat: Seat | None = None
    # A GM's account. Commands have none.
    user_id: int | None = None

    @property
    def is_owner(self) -> bool:
        return self.role == Role.OWNER

    @property
    def is_gm(self) -> bool:
        return self.role in (Role.OWNER, Role.CO_GM)

    @property
    def is_preview(self) -> bool:
        """A GM who is seeing as a player."""
        return self.role == Role.PLAYER and self.user_id is not None

    def as_player(self, seat: Seat | None = None) -> "Viewer":
        """For a GM who wants what that seat sees or, with none, what every player sees."""
        return replace(self, role=Role.PLAYER, seat=seat) if self.is_gm else self

    def controls(self, character: Any) -> bool:
        return self.is_gm or bool(character and self.seat and character.seat_id == self.seat.pk)


def gm_role(campaign: Campaign, user_id: int | None) -> Role | None:
    if user_id is None:
        return None
    if user_id == campaign.owner_id:
        return Role.OWNER
    return Role.CO_GM if campaign.co_gms.filter(pk=user_id).exists() else None


def held_seats(request: HttpRequest) -> list[Seat]:
    """Removed ones too. The last is the one whose table this browser opened last."""
    keys = request.session.get(SEAT_KEYS, [])
    return sorted(Seat.objects.filter(key__in=keys).select_related("campaign"), key=lambda seat: keys.index(seat.key))


def hold_seat(request: HttpRequest, seat: Seat) -> None:
    """Remembers the seat in this browser, in place of any other in that campaign."""
    if request.session.get(SEAT_KEYS, [])[-1:] != [seat.key]:
        others = [one.key for one in held_seats(request) if one.campaign_id != seat.campaign_id]
        request.session[SEAT_KEYS] = [*others, seat.key]


def find_viewer(request: HttpRequest, slug: str) -> Viewer | None:
    campaign = first(lambda slug: Campaign.objects.filter(slug=slug), slug)
    if campaign is None:
        return None
    if role := gm_role(campaign, request.user.pk):
        return Viewer(campaign, role, user_id=request.user.pk)
    seat = campaign.present_seats.filter(key__in=request.session.get(SEAT_KEYS, [])).first()
    return Viewer(campaign, Role.PLAYER, seat) if seat else None


def check_at_the_computer(request: HttpRequest) -> None:
    if not network.is_at_the_computer(request):
        raise Answer(refusal(request, [_("This can be done only on the computer where the app is running.")], 403))


def user_at_the_computer(request: HttpRequest) -> User:
    """For what concerns the whole installation rather than a campaign."""
    user = user_or_log_in(request)
    check_at_the_computer(request)
    return user


def first_gm_at_the_computer(request: HttpRequest) -> User:
    """For what gives access to every account. A proxy can pass for the computer, but not for the first GM."""
    user, first_gm = user_at_the_computer(request), User.first_gm()
    if first_gm not in (None, user):
        advice = _("If its password is forgotten, log out: the log-in page can replace it.")
        reason = _("This concerns every account, so only the first GM account, “%s”, can do it.") % first_gm
        raise Answer(refusal(request, [reason, advice], 403))
    return user


def _member_or_404(request: HttpRequest, slug: str) -> Viewer:
    viewer = find_viewer(request, slug)
    if viewer is None:
        if removed := next((seat for seat in held_seats(request) if seat.campaign.slug == slug), None):
            raise Answer(_shut_out(request, removed))
        raise Http404 if request.user.is_authenticated else NotLoggedIn
    if request.method == "POST":
        limits.WRITES.spend(limits.person(request))
    request.viewer = viewer  # type: ignore[attr-defined]
    return viewer


def _shut_out(request: HttpRequest, seat: Seat) -> HttpResponse:
    if request.method == "POST" or is_htmx(request):
        return refusal(request, [_("The GM has removed your seat")], Forbidden.status, code=Forbidden.code)
    return render(request, "campaigns/removed.html", {"table_name": seat.campaign.name}, status=Forbidden.status)


def viewer_or_404(request: HttpRequest, slug: str) -> Viewer:
    """A GM or a player. A GM who is seeing as a player counts as one."""
    viewer = _member_or_404(request, slug)
    if viewer.is_gm and (seat := previewed_seat(request, viewer.campaign)) is not None:
        viewer = viewer.as_player(viewer.campaign.present_seats.filter(pk=seat).first())
        request.viewer = viewer  # type: ignore[attr-defined]
    return viewer


def untraced_viewer_or_404(request: HttpRequest, slug: str) -> Viewer:
    """For an anonymous move. Counting it against its sender, or renewing their session, would tell who made it."""
    viewer = find_viewer(request, slug) or _member_or_404(request, slug)  # The second refuses, and says why.
    limits.WRITES.spend(viewer.campaign.topic)
    request.session.modified = False
    return viewer


def gm_or_404(request: HttpRequest, slug: str) -> Viewer:
    """It ignores “See as a player”, so a link to a GM's page ends a preview."""
    viewer = _member_or_404(request, slug)
    if not viewer.is_gm:
        raise Http404
    return viewer


def owner_or_404(request: HttpRequest, slug: str) -> Viewer:
    viewer = _member_or_404(request, slug)
    if not viewer.is_owner:
        raise Http404
    return viewer


def user_or_log_in(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise NotLoggedIn
    return request.user


def viewer_for_command(slug: str) -> Viewer:
    if campaign := Campaign.objects.filter(slug=slug).first():
        return Viewer(campaign, Role.OWNER)
    known = ", ".join(Campaign.objects.values_list("slug", flat=True)) or _("none")
    raise ValidationError(
        _("There is no campaign “%(slug)s”. Campaigns here: %(known)s.") % {"slug": slug, "known": known}
    )


def context(request: HttpRequest) -> dict[str, Any]:
    """Gives templates the viewer that the view loaded, and their campaign."""
    viewer = getattr(request, "viewer", None)
    return {"viewer": viewer, "campaign": viewer.campaign} if viewer else {}
