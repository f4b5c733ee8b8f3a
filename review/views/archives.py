"""The archives, for the GM and for players."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from campaigns.access import Viewer, viewer_or_404
from core.prose import Linked
from core.text import whole_number
from review.archives import Meeting, Record, records, shelves
from review.archives.citations import citations
from story.known import known_npcs
from story.mentions import Directory
from story.models import Dossier
from story.views.answers import last_deletion

PASSAGES = "passages"
MISSIONS_OF_PASSAGES = 3
QUERY_LENGTH = 100
MAX_CITATIONS = 50


@require_safe
def every_record(request: HttpRequest, slug: str) -> HttpResponse:
    """`?shelf=` is a kind, or the passages. `?q=` and `?mission=` narrow it down."""
    viewer, query = viewer_or_404(request, slug), request.GET
    words, mission = query.get("q", "")[:QUERY_LENGTH].replace("\0", ""), whole_number(query.get("mission", ""))
    everything = records(viewer)
    drawers, passages = shelves.shelves(everything, words, mission), shelves.passages(viewer, words, mission)
    opened = next((one for one in drawers if one.kind == query.get("shelf")), None)
    context: dict[str, Any] = {"shelf": opened.kind if opened else "", "page": None, "passages": []}
    if opened:
        context["page"] = Paginator(opened.records, shelves.PAGE).get_page(query.get("page"))
        shown = [(opened, list(context["page"]))]
    elif query.get("shelf") == PASSAGES:
        page, shown = Paginator(passages, MISSIONS_OF_PASSAGES).get_page(query.get("page")), []
        context = {"shelf": PASSAGES, "page": page, "passages": page}
    else:
        shown = [(one, one.glimpse) for one in drawers]
        context["passages"] = [] if viewer.is_gm else passages[:1]
    texts = _texts(viewer, [record for _shelf, some in shown for record in some])
    context |= {
        "drawers": drawers,
        "passage_count": sum(len(read) for _mission, read in passages),
        "shown": [(shelf, [(one, texts[one.key]) for one in some]) for shelf, some in shown if some],
        "sifted": QueryDict(urlencode({key: value for key, value in [("q", words), ("mission", mission)] if value})),
        "words": words,
        "mission": mission,
        "missions": sorted({met for one in everything for met in one.missions}, key=lambda met: -met.number),
    }
    if viewer.is_gm:
        context |= {"seats": list(viewer.campaign.present_seats), "deletion": last_deletion(viewer)}
        context["kinds"] = Dossier.Kind.choices
    return render(request, "review/archives.html", context)


def _texts(viewer: Viewer, some: Sequence[Record]) -> dict[str, Linked]:
    directory = Directory.read(viewer.campaign, [one.written for one in some])
    return {one.key: directory.linked(viewer, one.written) for one in some}


@require_safe
def record(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    everything = records(viewer)
    found = next((one for one in everything if one.key == key), None)
    if found is None:
        return _to_where_it_is_filed(viewer, key, everything)
    cited, more = citations(viewer, found, MAX_CITATIONS)
    context: dict[str, Any] = {
        "record": found,
        "text": _texts(viewer, [found])[key],
        "history": _history(found.meetings),
        "citations": cited,
        "more": more,
    }
    if viewer.is_gm:
        dossier = Dossier.visible_to(viewer).filter(pk=found.dossier_id or 0).first()
        context |= {
            "dossier": dossier,
            "seats": list(viewer.campaign.present_seats),
            "npcs": list(known_npcs(viewer).filter(pk__in=found.npc_ids)),
        }
    return render(request, "review/record.html", context)


def _to_where_it_is_filed(viewer: Viewer, key: str, everything: Sequence[Record]) -> HttpResponse:
    """An NPC may be filed with a dossier, or with its kin. If the bestiary's was never met, it has only a sheet."""
    pk = whole_number(key.removeprefix("npc-")) if key.startswith("npc-") else 0
    if holder := next((one for one in everything if pk in one.npc_ids), None):
        return redirect(holder.url)
    if not viewer.is_gm:
        raise Http404
    return redirect(get_object_or_404(known_npcs(viewer), pk=pk))


def _history(meetings: Sequence[Meeting]) -> list[tuple[Any, list[Meeting]]]:
    """By mission. Three guards who fall in one scene take one line."""
    told = [next(same) for _what, same in groupby(meetings, lambda one: (one.mission, one.scene, one.how, one.fight))]
    return [(mission, list(some)) for mission, some in groupby(told, lambda one: one.mission)]
