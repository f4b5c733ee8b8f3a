"""Spreadsheets of characters, missions and whole campaigns, in and out."""

import base64
import hashlib
from functools import partial
from typing import IO

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import Viewer, gm_or_404, user_or_log_in
from characters.models import Character
from characters.models.character import LIVING
from core import files, jobs, limits, spreadsheets
from core.http import refusal
from core.keys import request_key
from sessions.models import Mission
from transfer import campaign_file, campaign_import, mission_file, mission_import, ready, squad_sheet

# A mission file of this size has few pictures, and is read before a job's page would open.
QUICK_MISSION = 2 * files.MEGABYTE


def _spreadsheet(request: HttpRequest) -> bytes:
    """The upload, or the copy of it that the preview carried."""
    try:
        return base64.b64decode(request.POST["previewed"])[: spreadsheets.MAX_SIZE]
    except (KeyError, ValueError):
        return files.uploaded(request, spreadsheets.MAX_SIZE)


def import_characters(request: HttpRequest, slug: str) -> HttpResponse:
    viewer, is_confirmed = gm_or_404(request, slug), "previewed" in request.POST
    if request.method != "POST":
        return render(request, "transfer/import_characters.html")
    try:
        content = _spreadsheet(request)
        found, ignored = squad_sheet.import_characters(
            viewer,
            content,
            check_only=not is_confirmed,
            key=request_key(request),
            spares=request.POST.getlist("spares"),
        )
    except ValidationError as error:
        return render(request, "transfer/import_characters.html", {"faults": error.messages}, status=422)
    if is_confirmed:
        return redirect("campaign" if viewer.campaign.in_realms else "play:files", slug)
    return render(
        request,
        "transfer/import_characters.html",
        {"found": found, "ignored": ignored, "previewed": base64.b64encode(content).decode()},
    )


@require_safe
def export_characters(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = gm_or_404(request, slug)
    living = (
        [] if "template" in request.GET else list(Character.visible_to(viewer).filter(is_npc=False, status__in=LIVING))
    )
    return files.download(squad_sheet.as_csv(viewer.campaign, living), f"{slug}.csv", "text/csv; charset=utf-8")


@require_safe
def export_campaign(request: HttpRequest, slug: str) -> HttpResponseBase:
    campaign, file = gm_or_404(request, slug).campaign, jobs.File(f"{slug}.json", "application/json")
    return jobs.give(request, _("Export the whole campaign"), file, partial(campaign_file.write, campaign))


@require_POST
def import_campaign(request: HttpRequest) -> HttpResponse:
    user = user_or_log_in(request)
    limits.PRINTS.spend(user.pk)  # It costs as much as a PDF.

    def read(file: IO[bytes], tell: jobs.Tell) -> str:
        return campaign_import.read(file, user, tell).get_absolute_url()

    try:
        file = files.upload(request, files.MAX_WITH_PICTURES)
        if jobs.is_wanted(request):
            return jobs.start_reading(request, _("Import a campaign"), file, read)
        with jobs.own_turn(request):
            return redirect(read(file, jobs.silently))
    except ValidationError as error:
        return refusal(request, error.messages)


def import_mission(request: HttpRequest, slug: str) -> HttpResponse:
    viewer, faults = gm_or_404(request, slug), []
    if request.method == "POST":
        limits.PRINTS.spend(viewer.user_id)
        try:
            return _draft_from(request, viewer)
        except ValidationError as error:
            faults = error.messages
    example = _(
        "# The mission's title\n\nYour notes.\n\n## The first scene\n\n> To read aloud.\n\n[[Climb: Agility, Medium]]"
    )
    context = {"faults": faults, "text": request.POST.get("text", ""), "example": example}
    return render(request, "transfer/import_mission.html", context, status=422 if faults else 200)


def _draft_from(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    def address_of(draft: Mission) -> str:
        return reverse("play:scenario", args=[viewer.campaign.slug, draft.pk])

    def read(file: IO[bytes], tell: jobs.Tell) -> str:
        return address_of(mission_import.from_file(viewer, file, name, key, tell))

    key = request_key(request)
    if "text" in request.POST and "file" not in request.FILES:
        return redirect(address_of(mission_import.from_text(viewer, request.POST["text"], key=key)))
    file = files.upload(request, files.MAX_WITH_PICTURES)
    # Another file, chosen after Back, is not the same request sent again.
    key = key and hashlib.sha256(key.encode() + hashlib.file_digest(file, "sha256").digest()).hexdigest()
    name = file.name or ""
    if jobs.is_wanted(request) and files.size_of(file) > QUICK_MISSION:
        return jobs.start_reading(request, name, file, read)
    file.seek(0)
    with jobs.own_turn(request):
        return redirect(read(file, jobs.silently))


def ready_missions(request: HttpRequest, slug: str) -> HttpResponse:
    viewer, faults = gm_or_404(request, slug), []
    if request.method == "POST":
        try:
            return redirect("play:scenario", slug, _ready_draft(request, viewer).pk)
        except ValidationError as error:
            faults = error.messages
    context = {"faults": faults, "offers": [(one, one.draft_in(viewer.campaign)) for one in ready.missions()]}
    return render(request, "transfer/ready_missions.html", context, status=422 if faults else 200)


def _ready_draft(request: HttpRequest, viewer: Viewer) -> Mission:
    chosen = ready.find(request.POST.get("mission", ""))
    if chosen is None:
        raise ValidationError(_("There is no such ready mission. Choose one below."))
    # A page left open, or another GM's, does not know that it is filed already.
    return chosen.draft_in(viewer.campaign) or chosen.file(viewer, request_key(request))


@require_safe
def export_mission(request: HttpRequest, slug: str, pk: int) -> HttpResponseBase:
    mission = get_object_or_404(Mission.visible_to(gm_or_404(request, slug)), pk=pk)
    try:
        return files.LargeDownload(
            partial(mission_file.write, mission), mission_file.name_for(mission), "application/zip"
        )
    except ValidationError as error:
        return refusal(request, error.messages)
