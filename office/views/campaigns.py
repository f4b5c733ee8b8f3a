from django.core.exceptions import ValidationError
from django.db.models import Case, Count, Q, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from campaigns import batches, quotas
from campaigns.access import owner_or_404, user_or_log_in, viewer_or_404
from campaigns.forms import CampaignForm
from campaigns.models import Campaign, User
from characters.models import Status
from core import limits, network
from core.db import one_at_a_time
from core.http import refusal
from core.keys import request_key
from core.text import fold
from sessions.models import Mission
from table import reader
from table.seats import current_seat
from transfer import kept_backups, ready


def open_campaign(user: User, name: str, key: str) -> Campaign:
    """Once for each request key."""
    limits.WRITES.spend(user.pk)
    with one_at_a_time("campaigns"):
        if key and (earlier := user.all_campaigns.filter(creation_key=key).first()):
            return earlier
        quotas.check_campaign(user)
        return user.campaigns.create(name=name, creation_key=key)


def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated and (seat := current_seat(request)):
        return redirect("play:phone", seat.campaign.slug)
    user = user_or_log_in(request)
    form = CampaignForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return redirect(open_campaign(user, form.cleaned_data["name"], request_key(request)))
        except ValidationError as error:
            return refusal(request, error.messages)
    players = Q(characters__void=False, characters__is_npc=False)
    campaigns = user.all_campaigns.annotate(
        living=Count("characters", filter=players & Q(characters__status=Status.SQUAD)),
        dead=Count("characters", filter=players & Q(characters__status=Status.DEAD)),
    ).order_by("is_archived", "-pk")
    context = {"campaigns": campaigns, "form": form, "ready": ready.missions(), "sizes": ready.SQUAD_SIZES}
    context["is_at_the_computer"] = network.is_at_the_computer(request)
    return render(request, "office/home.html", context)


def campaign(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    if not viewer.is_gm:
        return redirect("play:phone", slug)
    form = CampaignForm(
        request.POST if request.method == "POST" else None,
        initial={"name": viewer.campaign.name},
        label_suffix="",
    )
    if form.is_valid():
        viewer.campaign.name = form.cleaned_data["name"]
        viewer.campaign.save(update_fields=["name"])
        viewer.campaign.announce()
        return redirect(viewer.campaign)
    missions = (
        Mission.visible_to(viewer)
        .prefetch_related("sessions", "deaths__character")
        .order_by(Case(When(status=Mission.Status.DRAFT, then=0), default=1), "-number", "pk")
    )
    context = {"table": reader.read(viewer.campaign), "missions": missions, "form": form}
    context |= {"keeps_backups": kept_backups.are_automatic()}
    return render(request, "office/campaign.html", context)


@require_POST
def archive(request: HttpRequest, slug: str) -> HttpResponse:
    found = owner_or_404(request, slug).campaign
    found.is_archived = "restore" not in request.POST
    found.save(update_fields=["is_archived"])
    found.announce()
    return redirect(found)


@require_POST
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    found = owner_or_404(request, slug).campaign
    if fold(request.POST.get("name", "")) != fold(found.name):
        return refusal(request, [_("To delete the campaign, type its name: “%s”.") % found.name])
    if kept_backups.are_automatic() and "without_backup" not in request.POST:
        limits.PRINTS.spend(request.user.pk)  # It costs as much as a PDF.
        try:
            kept_backups.keep(kept_backups.Reason.DELETION)
        except ValidationError as error:  # A full disk may be why it is being deleted.
            return render(request, "office/delete_anyway.html", {"faults": error.messages}, status=503)
    batches.delete([found])
    return redirect("home")
