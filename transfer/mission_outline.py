"""The outline of a stored mission: as it was prepared, with nothing of how it was played."""

from collections import Counter
from collections.abc import Collection
from itertools import chain, count
from typing import Any

from django.db.models import QuerySet

from characters.models import Character, Item, Portrait
from core import files
from core.text import fold, slug
from sessions.models import Mission, Plan
from story import marks, mentions
from story.known import dossiers_of
from story.links import Links, Thing
from story.models import Dossier, Picture, Scene
from story.outline import Outline


class Outliner:
    """Gathers the scenes, all that they name, and the mission's other encounters and clocks."""

    def __init__(self, mission: Mission) -> None:
        self.mission, self.links = mission, Links.read(mission.campaign, mission)
        self.scenes = list(mission.scenes.all())
        # Once a mission has begun, a public clock may be a secret that was revealed.
        self._publicity = ["is_public"] if mission.is_draft else []
        self.plans, self.clocks = list(mission.plans.all()), list(mission.clocks.all())
        named = self.links.things_in(*self.scenes)
        wanted = {thing.pk for thing in named if isinstance(thing, Character)}
        wanted |= {pk for plan in self.plans for pk, _number in plan.cast}
        npcs = mission.campaign.characters.filter(is_npc=True, pk__in=wanted).prefetch_related("items")
        self.npcs = {npc.pk: npc for npc in npcs}
        self.dossiers = [thing for thing in named if isinstance(thing, Dossier)]
        self.dossiers += [one for one in dossiers_of(mission.campaign, npcs).values() if one not in self.dossiers]
        mentions.bring_up_to_date(mission.campaign, [mission, *self.dossiers, *npcs])
        # What the squad has picked up is loot again.
        self.loot = [thing for thing in named if isinstance(thing, Item) and thing.carrier_id not in self.npcs]
        gear = [item for npc in npcs for item in npc.items.all()]
        self.keys = _keys([*self.clocks, *self.plans, *npcs, *self.dossiers, *self.loot, *gear])
        # The query that reads each picture, by its name in the outline. `outline` fills it.
        self.pictures: dict[str, QuerySet[Any, Any]] = {}

    def outline(self) -> Outline:
        mission = self.mission
        fields = {
            **_columns(mission, "title", "objective", "briefing"),
            "notes": mission.gm_notes,
            "secondary_names": self.links.house.secondary_names,
            "scenes": [self._scene(scene) for scene in self.scenes],
            "clocks": [self._thing(clock, "segments", *self._publicity) for clock in self.clocks],
            "encounters": [self._encounter(plan) for plan in self.plans],
            "npcs": [self._npc(npc) for npc in self.npcs.values()],
            "dossiers": [self._dossier(dossier) for dossier in self.dossiers],
            "loot": [self._item(item) for item in self.loot],
        }
        return files.validated(Outline, fields)

    def _thing(self, thing: Thing, *columns: str) -> dict[str, Any]:
        return {"name": thing.name, "key": self.keys.get(thing, ""), **_columns(thing, *columns)}

    def _reference(self, thing: Thing) -> str:
        return self.keys.get(thing, thing.name)

    def _scene(self, scene: Scene) -> dict[str, Any]:
        house, text = self.links.house, self.links.current_text(scene)
        written, today = marks.names_in(scene.text, house), marks.names_in(text, house)
        if len(today) != len(written):  # Two of its names have become one, and only the old ones tell them apart.
            text, today = scene.text, written
        things = {name: self.links.find(scene, old) for name, old in zip(today, written, strict=True)}
        links = {name: self._reference(thing) for name, thing in things.items() if thing}
        return {
            "title": scene.title,
            "text": text,
            "links": {name: reference for name, reference in links.items() if fold(name) != fold(reference)},
        }

    def _encounter(self, plan: Plan) -> dict[str, Any]:
        cast = [
            {"npc": self._reference(self.npcs[pk]), "number": number} for pk, number in plan.cast if pk in self.npcs
        ]
        return self._thing(plan, "dice") | {"cast": cast}

    def _npc(self, npc: Character) -> dict[str, Any]:
        return self._thing(npc, "carry_capacity", "griffes", "in_bestiary", "description") | {
            "scores": npc.secondaries,
            "family": npc.family or None,
            "emblem": npc.emblem or None,
            "face": npc.face or None,
            "power": npc.power if npc.effect else None,
            "gear": [self._item(item) for item in npc.items.all()],
            "notes": npc.gm_notes,
            "portrait": self._picture("portraits", npc.name, Portrait, npc.portrait_id),
        }

    def _dossier(self, dossier: Dossier) -> dict[str, Any]:
        picture = self._picture("pictures", dossier.name, Picture, dossier.picture_id)
        return self._thing(dossier, "kind", "text") | {"notes": dossier.gm_notes, "picture": picture}

    def _item(self, item: Item) -> dict[str, Any]:
        return self._thing(item, "weight", "price", "power")

    def _picture(self, folder: str, name: str, model: type[Picture | Portrait], pk: int | None) -> str:
        if pk is None:
            return ""
        stem = f"{folder}/{slug(name) or 'picture'}"
        names = chain([f"{stem}.jpg"], (f"{stem}-{number}.jpg" for number in count(2)))
        free = next(one for one in names if one not in self.pictures)
        self.pictures[free] = model._base_manager.filter(pk=pk).values_list("jpeg", flat=True)
        return free


def _columns(row: object, *names: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}


def _keys(things: Collection[Thing]) -> dict[Thing, str]:
    """For those that share their name with another."""
    taken, keys = Counter(fold(thing.name) for thing in things), {}
    for thing in things:
        if taken[fold(thing.name)] > 1:
            keys[thing] = next(key for at in count(1) if fold(key := f"{thing.name} ({at})") not in taken)
            taken[fold(keys[thing])] = 1
    return keys
