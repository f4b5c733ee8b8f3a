"""Who may come to the table: invitations, seats, the screen and co-GMs."""

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from campaigns.access import gm_or_404, owner_or_404, user_or_log_in
from campaigns.forms import JoinForm
from campaigns.models import Campaign, ScreenCode, User
from campaigns.models.campaign import new_token
from core.forms import faults_of
from core.http import go_back, refusal
from core.text import whole_number


def _announce(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    campaign.announce()
    return go_back(request, campaign.get_absolute_url())


def _save(request: HttpRequest, campaign: Campaign, **values: object) -> HttpResponse:
    Campaign.objects.filter(pk=campaign.pk).update(**values)
    return _announce(request, campaign)


@require_POST
def renew_invitation(request: HttpRequest, slug: str) -> HttpResponse:
    return _save(request, gm_or_404(request, slug).campaign, invitation_token=new_token())


@require_POST
@transaction.atomic
def renew_screen(request: HttpRequest, slug: str) -> HttpResponse:
    """A code that is still about would lead to the new link."""
    campaign = gm_or_404(request, slug).campaign
    ScreenCode.objects.filter(campaign=campaign).delete()
    return _save(request, campaign, screen_token=new_token())


@require_POST
def show_odds(request: HttpRequest, slug: str) -> HttpResponse:
    return _save(request, gm_or_404(request, slug).campaign, players_see_odds=bool(request.POST.get("show")))


@require_POST
def set_door(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = gm_or_404(request, slug).campaign
    if request.POST.get("closed"):
        return _save(request, campaign, is_door_closed=True, shown_invitation="")
    return _save(request, campaign, is_door_closed=False)


@require_POST
def renew_seat(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    campaign = gm_or_404(request, slug).campaign
    get_object_or_404(campaign.seats, pk=pk).renew()
    return go_back(request, campaign.get_absolute_url())


@require_POST
@transaction.atomic
def rename_seat(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    """On its characters' sheets too, the dead included."""
    campaign, form = gm_or_404(request, slug).campaign, JoinForm(request.POST)
    campaign.refresh_from_db(from_queryset=Campaign.objects.select_for_update())
    seat = get_object_or_404(campaign.present_seats, pk=pk)
    if not form.is_valid():
        return refusal(request, faults_of(form))
    name = form.cleaned_data["name"]
    if any(other.name.casefold() == name.casefold() for other in campaign.present_seats.exclude(pk=pk)):
        return refusal(request, [_("Another player is called “%s”.") % name])
    seat.characters.filter(player=seat.name).update(player=name)
    campaign.seats.filter(pk=pk).update(name=name)
    return _announce(request, campaign)


@require_POST
@transaction.atomic
def remove_seat(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    """The invitation is renewed with it, or the player could just open it again."""
    campaign = gm_or_404(request, slug).campaign
    seat = get_object_or_404(campaign.seats, pk=pk)
    if not (seat.is_removed or request.POST.get("keep_invitation")):
        Campaign.objects.filter(pk=campaign.pk).update(invitation_token=new_token())
    seat.remove()
    return go_back(request, campaign.get_absolute_url())


@require_POST
@transaction.atomic
def dismiss_seat(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    """The GM's table stops saying that this player is waiting with that `character`, or with none."""
    campaign = gm_or_404(request, slug).campaign
    seat = get_object_or_404(campaign.seats.select_for_update(), pk=pk)
    character = campaign.characters.filter(pk=whole_number(request.POST.get("character", ""))).first()
    seat.dismissed = sorted({*seat.dismissed, character.pk if character else 0})
    seat.save(update_fields=["dismissed"])
    return _announce(request, campaign)


@require_POST
def add_co_gm(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = owner_or_404(request, slug).campaign
    name = request.POST.get("username", "").replace("\0", "").strip()
    user = User.named(name).exclude(campaigns=campaign).first()
    if user is None:
        return refusal(
            request, [_("No other GM has an account called “%s”. They need one first: “My account” says how.") % name]
        )
    campaign.co_gms.add(user)
    return _announce(request, campaign)


@require_POST
@transaction.atomic
def change_co_gm(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    """Dismisses a co-GM, or trades places with them."""
    campaign = owner_or_404(request, slug).campaign
    if not campaign.co_gms.filter(pk=pk).exists():
        raise Http404
    if "hand_over" in request.POST:  # First, so that neither is without access for a moment.
        campaign.co_gms.add(user_or_log_in(request))
        campaign.owner_id = pk
        campaign.save(update_fields=["owner"])
    campaign.co_gms.remove(pk)
    return _announce(request, campaign)


@require_POST
def resign(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = gm_or_404(request, slug)
    if viewer.is_owner:
        return refusal(request, [_("The owner cannot leave: hand the campaign to a co-GM first.")])
    viewer.campaign.co_gms.remove(user_or_log_in(request))
    viewer.campaign.announce()
    return redirect("home")
