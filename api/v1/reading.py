"""The table, the sheets, the missions and the archives."""

from collections import defaultdict
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from ninja import Path, Router

from api.v1 import shapes
from api.v1.access import viewer_of
from campaigns.access import Viewer
from characters.models import Character, Item
from core.db import snapshot
from review.archives import records
from sessions.models import Mission
from story.links import Links
from story.mentions import Directory
from story.views import pictures
from table import reader, secrets
from table.state import Table
from table.values import ItemValue, Sheet

router = Router(tags=["Reading"])


@router.get("table", response=shapes.Table)
def table(request: HttpRequest, slug: Path[str]) -> Table:
    """The state of play."""
    viewer = viewer_of(request)
    with snapshot():
        viewer.campaign.refresh_from_db()  # So that it is of the same moment as the rest.
        return secrets.seen_by(viewer, reader.read(viewer.campaign, with_scenario=viewer.is_gm))


@router.get("characters", response=list[shapes.Sheet])
def characters(request: HttpRequest, slug: Path[str]) -> list[Sheet]:
    """Every sheet, the dead included. A GM's token also gets the reserve and the NPCs."""
    viewer = viewer_of(request)
    return _sheets(viewer, Character.visible_to(viewer))


@router.get("characters/{int:id}", response=shapes.Sheet)
def character(request: HttpRequest, slug: Path[str], id: int) -> Sheet:
    """One sheet."""
    viewer = viewer_of(request)
    if found := _sheets(viewer, Character.visible_to(viewer).filter(pk=id)):
        return found[0]
    raise Http404


@snapshot()
def _sheets(viewer: Viewer, rows: QuerySet[Character]) -> list[Sheet]:
    carried = defaultdict(list)
    for item in Item.visible_to(viewer).filter(carrier__in=rows):
        carried[item.carrier_id].append(item)
    return [Sheet.read(one, carried[one.pk]) for one in rows]


@router.get("stash", response=list[shapes.Item])
def stash(request: HttpRequest, slug: Path[str]) -> list[ItemValue]:
    """The items that nobody carries. A GM's token also gets the hidden loot."""
    return list(map(ItemValue.of, Item.visible_to(viewer_of(request)).filter(carrier=None)))


@router.get("missions", response=list[shapes.MissionFile])
def missions(request: HttpRequest, slug: Path[str]) -> list[dict[str, Any]]:
    """Every mission. A GM's token also gets the drafts, and what is prepared in each."""
    viewer = viewer_of(request)
    with snapshot():
        return [
            vars(one) | {"pk": one.pk, "sessions": list(one.sessions.all()), "preparation": _preparation(viewer, one)}
            for one in Mission.visible_to(viewer).prefetch_related("sessions")
        ]


def _preparation(viewer: Viewer, mission: Mission) -> dict[str, Any] | None:
    if not viewer.is_gm:
        return None
    links, scenes = Links.read(viewer.campaign, mission), mission.scenes.all()
    return {
        "gm_notes": mission.gm_notes,
        "scenes": [{"pk": one.pk, "title": one.title, "text": links.current_text(one)} for one in scenes],
        "clocks": list(mission.clocks.all()),
        "plans": list(mission.plans.all()),
    }


@router.get("archives", response=list[shapes.Record])
def archives(request: HttpRequest, slug: Path[str]) -> list[dict[str, Any]]:
    """The people, places, clues and threads, and where each was met."""
    viewer = viewer_of(request)
    # A dossier's id would tell a player how many others there are.
    withheld = {} if viewer.is_gm else {"dossier_id": None, "npc_ids": ()}
    with snapshot():
        digests = dict(viewer.campaign.pictures.values_list("pk", "digest"))
        found = records(viewer)
        directory = Directory.read(viewer.campaign, [one.written for one in found])
    return [
        vars(one)
        | {"text": directory.linked(viewer, one.written).text, "picture": digests.get(one.picture_id or 0)}
        | withheld
        for one in found
    ]


@router.get("pictures/{slug:digest}", openapi_extra={"responses": {200: {"content": {"image/jpeg": {}}}}})
def picture(request: HttpRequest, slug: Path[str], digest: str) -> HttpResponse:
    """A dossier's picture."""
    return pictures.send(request, viewer_of(request), digest)
