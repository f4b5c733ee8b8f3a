"""The reserve and the loot."""

from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaigns.access import gm_or_404, viewer_or_404
from characters.models import Character, Item, Status
from characters.models.character import OFFERABLE
from core.http import latest_unless_all
from sessions.moves.offers import can_be_offered


@require_safe
def files(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = gm_or_404(request, slug)
    everybody = Character.visible_to(viewer)
    closed = everybody.filter(status__in=[Status.RETIRED, Status.DEAD]).reverse()
    archives, more_archives = latest_unless_all(request, closed.filter(is_npc=False))
    former_npcs, more_npcs = latest_unless_all(request, closed.filter(is_npc=True))
    context = {
        "offerable": list(filter(can_be_offered, everybody.filter(status__in=OFFERABLE).select_related("seat"))),
        "squad": everybody.filter(status__in=[Status.SQUAD, Status.ABSENT]),
        "reserve": everybody.filter(is_npc=False, status=Status.RESERVE),
        "npcs": everybody.filter(is_npc=True, in_bestiary=False, status__in=[Status.RESERVE, Status.ENGAGED]),
        "bestiary": everybody.filter(in_bestiary=True),
        "archives": archives,
        "more_archives": more_archives,
        "former_npcs": former_npcs,
        "more_npcs": more_npcs,
    }
    return render(request, "table/files.html", context)


@require_safe
def loot(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    has_something = Q(griffes__gt=0) | Exists(Item.objects.filter(carrier=OuterRef("pk")))
    bodies = Character.visible_to(viewer).filter(has_something, status=Status.DEAD).prefetch_related("items")
    stash = Item.visible_to(viewer).filter(carrier=None)
    context = {
        "stash": [item for item in stash if not item.is_hidden],
        "hidden": [item for item in stash if item.is_hidden],
        "bodies": bodies.reverse(),
        "squad": Character.visible_to(viewer).filter(status=Status.SQUAD).prefetch_related("items"),
    }
    return render(request, "table/loot.html", context)
