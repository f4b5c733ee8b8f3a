import json
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import gm_or_404, user_or_log_in, viewer_or_404
from campaigns.house import HouseRules
from campaigns.models import Campaign
from characters.forms import TypedGearForm
from characters.models import Character, Status
from characters.models.power import power_columns
from core import files
from core.errors import Conflict, Unchanged
from core.forms import faults_of
from core.http import refusal
from core.keys import request_key
from core.text import fold, whole_number
from office import house_rules
from office.house_rules import RulesFile, RulesForm
from sessions.play import house
from sessions.play.move import Move


def _as_file(rules: HouseRules, indent: int | None = None) -> str:
    return json.dumps(RulesFile(rules=rules).model_dump(mode="json"), ensure_ascii=False, indent=indent)


def _posted(request: HttpRequest, field: str) -> HouseRules:
    return RulesFile.parse(request.POST.get(field, "").encode())


def _propose(
    request: HttpRequest, campaign: Campaign, seen: HouseRules, rules: HouseRules, **more: Any
) -> HttpResponse:
    """Every change, wherever it comes from, is shown before it is made."""
    own = {name: value for name, value in rules if value != getattr(seen, name)}
    merged = campaign.house.model_copy(update=own)
    context = {
        "changed": house_rules.changed_settings(campaign.house, merged),
        "effects": house_rules.effects(campaign, merged),
        "seen": _as_file(campaign.house),
        "rules": _as_file(merged),
    }
    return render(request, "office/rules_proposal.html", context | more)


def rules(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = gm_or_404(request, slug).campaign
    try:
        seen = _posted(request, "seen") if request.method == "POST" else campaign.house
    except ValidationError as error:
        return refusal(request, error.messages)
    form = RulesForm(request.POST if request.method == "POST" else None, seen)
    context = {"form": form, "faults": faults_of(form), **form.examples()}
    if "examples" in request.GET:
        return render(request, "office/rules_examples.html", context)
    if form.is_valid():
        return _propose(request, campaign, seen, form.rules)
    others = user_or_log_in(request).all_campaigns.exclude(pk=campaign.pk)
    return render(
        request,
        "office/rules.html",
        context | {"seen": _as_file(seen), "others": others},
        status=422 if form.errors else 200,
    )


@require_POST
def borrow_rules(request: HttpRequest, slug: str) -> HttpResponse:
    """From a file, from another campaign, or back to the defaults."""
    campaign = gm_or_404(request, slug).campaign
    try:
        if "defaults" in request.POST:
            found = HouseRules(armoury=campaign.house.armoury)
        elif "source" in request.POST:
            found = get_object_or_404(
                user_or_log_in(request).all_campaigns, pk=whole_number(request.POST["source"])
            ).house
        else:
            found = RulesFile.parse(files.uploaded(request, house_rules.MAX_FILE_SIZE))
    except ValidationError as error:
        return refusal(request, error.messages)
    return _propose(request, campaign, campaign.house, found)


@require_POST
def apply_rules(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = gm_or_404(request, slug).campaign
    try:
        seen, wanted = _posted(request, "seen"), _posted(request, "rules")
        house.change_rules(Move(campaign, request_key(request)), rules=wanted, seen=seen)
    except Unchanged:
        pass
    except Conflict as conflict:
        return _propose(request, campaign, seen, wanted, faults=conflict.messages)
    except ValidationError as error:
        return refusal(request, error.messages)
    return redirect("rules", slug)


@require_safe
def rules_file(request: HttpRequest, slug: str) -> HttpResponse:
    return files.download(
        _as_file(gm_or_404(request, slug).campaign.house, 2), f"{slug}-rules.json", "application/json"
    )


@require_safe
def armoury(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    listed, words = viewer.campaign.house.gear, fold(request.GET.get("q", "")).split()
    found = [
        gear
        for gear in listed.values()
        if all(
            word in fold(f"{gear.name} {(gear.power and gear.power.summary + gear.power.text) or ''}") for word in words
        )
    ]
    chosen = listed.get(request.GET.get("edit", "")) if viewer.is_gm else None
    initial = (
        {"name": chosen.name, "weight": chosen.weight, "price": chosen.price, **power_columns(chosen.power)}
        if chosen
        else {}
    )
    squad = Character.visible_to(viewer).filter(status=Status.SQUAD).prefetch_related("items")
    context = {
        "found": found,
        "chosen": chosen,
        "gear_form": TypedGearForm(viewer.campaign, initial=initial),
        "buyers": [character for character in squad if viewer.controls(character)],
    }
    return render(request, "office/armoury.html", context)
