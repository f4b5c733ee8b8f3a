from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaigns import stock
from campaigns.access import viewer_or_404
from characters.forms import TypedGearForm
from characters.models import Character, Status
from characters.models.power import power_columns
from core.search import Words, searchable


@require_safe
def armoury(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    listed, words = viewer.campaign.house.gear, Words.of(request.GET.get("q", ""))
    chosen = listed.get(request.GET.get("edit", "")) if viewer.is_gm else None
    initial = (
        {"name": chosen.name, "weight": chosen.weight, "price": chosen.price, **power_columns(chosen.power)}
        if chosen
        else {}
    )
    squad = Character.visible_to(viewer).filter(status=Status.SQUAD).prefetch_related("items")
    context = {
        "found": [gear for gear in listed.values() if words.are_in(searchable(f"{gear.name} {gear.description}"))],
        "chosen": chosen,
        "has_ours": viewer.is_gm and any(map(stock.is_ours, listed.values())),
        "gear_form": TypedGearForm(viewer.campaign.house, initial=initial),
        "buyers": [character for character in squad if viewer.controls(character)],
    }
    return render(request, "office/armoury.html", context)
