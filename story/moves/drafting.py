"""What the drafting moves share. They write no entry, so they guard against a second tap themselves."""

from typing import Any, TypeVar

from django.db.models import Model

from characters.models import Character, Item
from core.text import fold
from sessions.engine.move import BEFORE_RENAMING, Move
from sessions.models import Entry, Mission, Plan
from story.links import Links
from story.mentions import editing
from story.models import Clock, Dossier, Scene
from story.models.drafted import Drafted

D = TypeVar("D", bound=Drafted)


def add_once(move: Move, row: D) -> D:
    """Saves a new row, or returns the one that this same request made before."""
    owner: dict[str, Any] = {"campaign" if isinstance(row, Dossier) else "mission__campaign": move.campaign}
    if move.key and (earlier := type(row)._base_manager.filter(creation_key=move.key, **owner).first()):
        return earlier
    row.creation_key = move.key
    row.save()
    return row


def id_of_mission_made_by(entry: Entry) -> int:
    """Its entry is filed under the running mission, so only its undo record names the new one."""
    return int(next(pk for label, pk, *_change in entry.changes if label == Mission._meta.label_lower))


def worked_on(row: Mission | Dossier) -> None:
    """Undo will refuse to take it away, since no entry could give this work back."""
    type(row).objects.filter(pk=row.pk).update(has_unlogged_work=True)


def link_names(move: Move, mission: Mission) -> None:
    """Has its scenes remember what their names stand for now."""
    scenes = list(mission.scenes.all())
    links = Links.of_names(move.campaign, mission, scenes, scenes)
    for scene in scenes:
        if (found := links.as_written(scene)) != scene.links:
            Scene.objects.filter(pk=scene.pk).update(links=found)


def _link_before_renaming(move: Move, row: Model, name: str) -> None:
    if isinstance(row, Dossier | Character) and fold(row.name) != fold(name):
        editing.before_renaming(move.campaign, row.name, name)
    if isinstance(row, Clock | Plan | Dossier | Item) or (isinstance(row, Character) and row.is_npc):
        for mission in move.campaign.missions.filter(scenes__void=False).distinct():
            link_names(move, mission)


BEFORE_RENAMING.append(_link_before_renaming)
