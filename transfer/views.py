"""Spreadsheets of characters, missions and whole campaigns, in and out."""

import base64
import binascii
import hashlib
from functools import partial

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import Viewer, gm_or_404, user_or_log_in
from characters.models import Character
from characters.models.character import LIVING
from core import files, limits, spreadsheets
from core.http import refusal
from core.keys import request_key
from sessions.models import Mission
from transfer import campaign_file, campaign_import, mission_file, mission_import, ready, squad_sheet


def _spreadsheet(request: HttpRequest) -> bytes:
    """The upload, or the copy of it that the preview carried."""
    try:
        return base64.b64decode(request.POST["previewed"])[: spreadsheets.MAX_SIZE]
    except (KeyError, ValueError, binascii.Error):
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
    viewer = gm_or_404(request, slug)
    return files.LargeDownload(partial(campaign_file.write, viewer.campaign), f"{slug}.json", "application/json")


@require_POST
def import_campaign(request: HttpRequest) -> HttpResponse:
    user = user_or_log_in(request)
    limits.PRINTS.spend(user.pk)  # It is as heavy.
    try:
        file = files.upload(request, files.MAX_WITH_PICTURES)
        return redirect(campaign_import.read(file, user))
    except ValidationError as error:
        return refusal(request, error.messages)


def import_mission(request: HttpRequest, slug: str) -> HttpResponse:
    viewer, faults = gm_or_404(request, slug), []
    if request.method == "POST":
        limits.PRINTS.spend(viewer.user_id)
        try:
            return redirect("play:scenario", slug, _draft_from(request, viewer).pk)
        except ValidationError as error:
            faults = error.messages
    example = _(
        "# The mission's title\n\nYour notes.\n\n## The first scene\n\n> To read aloud.\n\n[[Climb: Agility, Medium]]"
    )
    context = {"faults": faults, "text": request.POST.get("text", ""), "example": example}
    return render(request, "transfer/import_mission.html", context, status=422 if faults else 200)


def _draft_from(request: HttpRequest, viewer: Viewer) -> Mission:
    key = request_key(request)
    if "text" in request.POST and "file" not in request.FILES:
        return mission_import.from_text(viewer, request.POST["text"], key=key)
    file = files.upload(request, files.MAX_WITH_PICTURES)
    # Another file, chosen after Back, is not the same request sent again.
    key = key and hashlib.sha256(key.encode() + hashlib.file_digest(file, "sha256").digest()).hexdigest()
    file.seek(0)
    return mission_import.from_file(viewer, file, file.name or "", key)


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
