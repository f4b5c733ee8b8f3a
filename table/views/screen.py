"""Pairing the room's screen, and what the GM puts on it besides the game."""

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from campaigns.access import gm_or_404
from campaigns.forms import ScreenCodeForm
from campaigns.models import Campaign, ScreenCode
from core import limits
from core.http import go_back, refusal

# In the television's session: next week, the short address is enough.
PAIRED_WITH = "screen_token"


@never_cache
def pair(request: HttpRequest) -> HttpResponse:
    form = ScreenCodeForm(request.POST if request.method == "POST" else None)
    before = Campaign.objects.filter(screen_token=request.session.get(PAIRED_WITH, "")).first()
    if form.is_valid():
        limits.SCREEN_CODES.spend(limits.address(request))
        if campaign := ScreenCode.redeem(form.cleaned_data["code"]):
            limits.SCREEN_CODES.spend(limits.address(request), -1)
            request.session[PAIRED_WITH] = campaign.screen_token
            campaign.announce()
            return redirect(campaign.screen_path)
        form.add_error("code", _("That code is wrong, used or too old. The GM gets a new one on the “Players” page."))
    return render(request, "table/screen/pair.html", {"form": form, "before": before})


@require_POST
def issue_code(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = gm_or_404(request, slug).campaign
    ScreenCode.issue(campaign)
    campaign.announce()
    return redirect(reverse("people", args=[slug], fragment="room-screen"))


@require_POST
@transaction.atomic
def show_invitation(request: HttpRequest, slug: str) -> HttpResponse:
    rows = Campaign.objects.filter(pk=gm_or_404(request, slug).campaign.pk)
    campaign, show = rows.select_for_update().get(), bool(request.POST.get("show"))
    if show and campaign.is_door_closed:
        return refusal(request, [_("The door is closed. Open it on the “Players” page first.")])
    rows.update(shown_invitation=campaign.invitation_token if show else "")
    campaign.announce()
    return go_back(request, campaign.get_absolute_url())
