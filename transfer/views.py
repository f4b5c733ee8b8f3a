"""Spreadsheets of characters and whole campaigns, in and out."""

import base64
import binascii

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import gm_or_404, user_or_log_in
from characters.models import Character
from characters.models.character import LIVING
from core import files, limits, spreadsheets
from core.http import refusal
from core.keys import request_key
from transfer import campaign_file, squad_sheet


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
def export_campaign(request: HttpRequest, slug: str) -> HttpResponse:
    return files.download(campaign_file.export(gm_or_404(request, slug).campaign), f"{slug}.json", "application/json")


@require_POST
def import_campaign(request: HttpRequest) -> HttpResponse:
    user = user_or_log_in(request)
    limits.PRINTS.spend(user.pk)  # It is as heavy.
    try:
        return redirect(campaign_file.import_campaign(files.uploaded(request, campaign_file.MAX_SIZE), user))
    except ValidationError as error:
        return refusal(request, error.messages)
