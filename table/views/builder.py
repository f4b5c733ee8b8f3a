"""The pages that make and edit sheets. They live here because what they do is logged."""

import json
from typing import Any

from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from campaigns.access import gm_or_404, viewer_or_404
from campaigns.models import Campaign
from campaigns.words import Secondary
from characters import forms
from characters.models import Status, portrait
from characters.views import character_or_404
from core import files
from core.errors import Conflict, Stale, Unchanged
from core.forms import Seen, faults_of
from core.http import refusal
from core.keys import request_key
from sessions.engine.move import Move
from sessions.models import Reinforcement
from sessions.moves import roster, sheets
from sessions.permissions import check_player_edit


def _page(request: HttpRequest, form: forms.SheetForm, *, checked: bool, **context: Any) -> HttpResponse:
    faults = faults_of(form) if checked else []
    context |= {"form": form, "faults": faults}
    return render(request, "table/builder.html", context, status=422 if faults else 200)


def _destinations(campaign: Campaign) -> dict[str, tuple[str, dict[str, Any]]]:
    """Where a new character can go: the label, and what `recruit` is told. The first is the default."""
    granted = Reinforcement.objects.filter(mission__campaign=campaign, status=Reinforcement.Status.GRANTED)
    found: dict[str, tuple[str, dict[str, Any]]] = {
        f"request-{request.pk}": (_("Replaces %s") % request.death.character.name, {"request": request})
        for request in granted.select_related("death__character")
    }
    if campaign.in_realms:
        found["squad"] = (_("Joins the squad"), {})
    return found | {"reserve": (_("Waits in the reserve"), {"to_squad": False})}


def new_character(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    campaign, move = viewer.campaign, Move(viewer.campaign, request_key(request))
    form_class = forms.BuilderForm if viewer.is_gm else forms.PlayersBuilderForm
    context: dict[str, Any] = {"is_new": True}
    if viewer.is_gm:
        destinations = _destinations(campaign)
        asked = request.POST.get("to") or request.GET.get("to") or next(iter(destinations))
        context |= {"destinations": destinations, "destination": asked if asked in destinations else "reserve"}
    if request.method != "POST":
        if viewer.seat and (ready := viewer.seat.characters.filter(status=Status.RESERVE).first()):
            return redirect(ready)
        return _page(
            request, form_class(campaign, initial={"player": request.GET.get("player", "")}), checked=False, **context
        )
    if "roll" in request.POST:
        typed = request.POST.dict() | {"gear": request.POST.getlist("gear")}
        rolled = forms.rolled(campaign, typed, move.dice, name_only=request.POST["roll"] == "name")
        return _page(request, form_class(campaign, initial=typed | rolled), checked=False, **context)
    form = form_class(campaign, request.POST)
    if form.is_valid():
        try:
            if viewer.seat:
                roster.recruit_for_seat(move, seat=viewer.seat, **form.cleaned_data)
                return redirect("play:phone", slug)
            with move.locked():
                if asked in destinations:
                    roster.recruit(move, **form.cleaned_data, **destinations[asked][1])
                elif not move.earlier_result:
                    raise Stale
        except ValidationError as error:
            form.add_error(None, error.messages)
        else:
            return _after_recruiting(request, campaign, context["destination"])
    return _page(request, form, checked=True, **context)


def _after_recruiting(request: HttpRequest, campaign: Campaign, destination: str) -> HttpResponse:
    if "again" in request.POST:
        return redirect(f"{request.path}?to={destination}")
    if not campaign.in_realms:
        return redirect("play:table", campaign.slug)
    return redirect("campaign" if destination == "squad" else "play:files", campaign.slug)


def new_npc(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = gm_or_404(request, slug).campaign
    form = forms.NpcBuilderForm(
        campaign, request.POST if request.method == "POST" else None, initial={"in_bestiary": "bestiary" in request.GET}
    )
    if form.is_valid():
        try:
            roster.create_npcs(Move(campaign, request_key(request)), **form.cleaned_data)
            return redirect("play:files", slug)
        except ValidationError as error:
            form.add_error(None, error.messages)
    return _page(request, form, checked=form.is_bound)


def edit(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    character = character_or_404(viewer, pk)
    if not viewer.controls(character):
        raise Http404
    form_class = forms.NpcSheetForm if character.is_npc else forms.PlayerSheetForm
    seen = {column: getattr(character, column) for column in [*form_class.base_fields, *Secondary.values]}
    form = form_class(viewer.campaign, request.POST if request.method == "POST" else None, initial=dict(seen))
    form.awarded_points = character.awarded_points
    seen |= Seen().clean(request.POST.get("seen"))
    if form.is_valid():
        try:
            sheets.edit(
                Move(viewer.campaign, request_key(request)),
                character=character,
                values=form.cleaned_data,
                seen=seen,
                check=None if viewer.is_gm else check_player_edit,
            )
            return redirect(character)
        except Unchanged:
            return redirect(character)
        except Conflict as conflict:
            conflict.show_on(form)
            seen |= conflict.theirs
        except ValidationError as error:
            form.add_error(None, error.messages)
    return _page(request, form, checked=form.is_bound, character=character, seen=json.dumps(seen))


@require_POST
def set_portrait(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    character = character_or_404(viewer, pk)
    if not viewer.controls(character):
        raise Http404
    try:
        jpeg = None if "remove" in request.POST else portrait.to_jpeg(files.uploaded(request, portrait.MAX_SIZE))
        sheets.set_portrait(Move(viewer.campaign, request_key(request)), character=character, jpeg=jpeg)
    except ValidationError as error:
        return refusal(request, error.messages)
    return redirect(character)
