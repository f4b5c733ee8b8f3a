from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from campaigns import stock
from campaigns.access import gm_or_404, user_or_log_in
from campaigns.house import HouseRules
from campaigns.models import Campaign
from core import files
from core.errors import Conflict, Unchanged
from core.forms import faults_of
from core.http import refusal
from core.keys import request_key
from core.text import whole_number
from office.house_rules import changes, effects
from office.house_rules.form import RulesForm
from sessions.engine.declaration import execute
from transfer.rules_file import MAX_SIZE, RulesFile


def _posted(request: HttpRequest, field: str) -> HouseRules:
    return RulesFile.parse(request.POST.get(field, "").encode())


def _propose(
    request: HttpRequest, campaign: Campaign, seen: HouseRules, rules: HouseRules, **more: Any
) -> HttpResponse:
    """Every change, wherever it comes from, is shown before it is made."""
    # Here the GM's own changes win, and the page shows what they would replace.
    own = {name: value for name, value in rules if value != getattr(seen, name)}
    merged = campaign.house.model_copy(update=own)
    context = {
        "changed": changes.changed(campaign.house, merged),
        "lost": changes.items_lost(campaign.house, merged),
        "gained": changes.items_gained(campaign.house, merged),
        "differs": merged != campaign.house,
        "effects": effects.affected(campaign, merged),
        "seen": RulesFile.write(campaign.house),
        "rules": RulesFile.write(merged),
        "fits_the_form": merged.armoury == campaign.house.armoury,
    }
    return render(request, "office/rules_proposal.html", context | more)


def rules(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = gm_or_404(request, slug).campaign
    is_back = "rules" in request.POST  # from the proposal, to go on editing
    try:
        seen = _posted(request, "seen") if request.method == "POST" else campaign.house
        shown = _posted(request, "rules") if is_back else seen
    except ValidationError as error:
        return refusal(request, error.messages)
    form = RulesForm(request.POST if request.method == "POST" and not is_back else None, shown)
    wants_examples = "examples" in request.GET
    if form.is_valid() and not wants_examples:
        return _propose(request, campaign, seen, form.rules)
    context = {"form": form, "faults": faults_of(form), **form.examples()}
    if wants_examples:
        return render(request, "office/rules_examples.html", context)
    context |= {"seen": RulesFile.write(seen), "others": user_or_log_in(request).all_campaigns.exclude(pk=campaign.pk)}
    return render(request, "office/rules.html", context, status=422 if form.errors else 200)


@require_POST
def borrow_rules(request: HttpRequest, slug: str) -> HttpResponse:
    """From a file, from another campaign, back to the defaults, or without our items."""
    campaign = gm_or_404(request, slug).campaign
    try:
        if "defaults" in request.POST:
            found = HouseRules(armoury=campaign.house.armoury)
        elif "own_items" in request.POST:
            own = tuple(gear for gear in campaign.house.gear.values() if not stock.is_ours(gear))
            found = campaign.house.model_copy(update={"armoury": own})
        elif "source" in request.POST:
            found = get_object_or_404(
                user_or_log_in(request).all_campaigns, pk=whole_number(request.POST["source"])
            ).house
        else:
            found = RulesFile.parse(files.uploaded(request, MAX_SIZE))
    except ValidationError as error:
        return refusal(request, error.messages)
    return _propose(request, campaign, campaign.house, found)


@require_POST
def apply_rules(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = gm_or_404(request, slug)
    try:
        seen, wanted = _posted(request, "seen"), _posted(request, "rules")
        execute(viewer, "change-rules", {"rules": wanted, "seen": seen}, request_key(request))
    except Unchanged:
        pass
    except Conflict as conflict:
        return _propose(request, viewer.campaign, seen, wanted, faults=conflict.messages)
    except ValidationError as error:
        return refusal(request, error.messages)
    return redirect("rules", slug)


@require_safe
def rules_file(request: HttpRequest, slug: str) -> HttpResponse:
    return files.download(
        RulesFile.write(gm_or_404(request, slug).campaign.house, 2), f"{slug}-rules.json", "application/json"
    )
