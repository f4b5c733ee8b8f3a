"""What the names in a scene stand for.

A scene remembers it in `links`, which is brought up to date when the scene is saved and before anything is renamed. A
name with no link yet is looked up among the mission's and the campaign's things.
"""

from collections.abc import Callable, Collection, Iterable
from typing import Any, Self, TypeVar

from django.db.models import Case, QuerySet, Value, When

from campaigns.models import Campaign
from characters.models import Character, Item, Status
from core.models import ids_in, token_of
from core.prepared import prepared
from core.text import fold
from sessions.models import Mission, Plan
from story import marks
from story.models import Clock, Dossier, Scene

Thing = Clock | Plan | Character | Dossier | Item
T = TypeVar("T", bound=Thing)


def things_of(campaign: Campaign, mission: Mission, tokens: Collection[str] | None = None) -> list[Thing]:
    """All that a scene may name, or only those `tokens`. Of several with one name, the first is meant."""
    things: list[Thing] = []
    for model, of_its_owner in _KINDS.items():
        owner = mission if model in (Clock, Plan) else campaign
        if tokens is None:
            things += of_its_owner(owner, None)
        else:
            things += prepared(of_its_owner, owner, tuple(ids_in(tokens, model)))
    return things


def _among(rows: "QuerySet[T]", ids: tuple[int, ...] | None) -> "QuerySet[T]":
    return rows if ids is None else rows.filter(pk__in=ids)


_IS_GONE = Case(When(status__in=[Status.DEAD, Status.RETIRED], then=1), default=0)
_KINDS: "dict[type[Thing], Callable[..., QuerySet[Any]]]" = {
    Clock: lambda mission, ids: _among(mission.clocks.all(), ids),
    Plan: lambda mission, ids: _among(mission.plans.all(), ids),
    Character: lambda campaign, ids: _among(campaign.characters.filter(is_npc=True).order_by(_IS_GONE, "pk"), ids),
    Dossier: lambda campaign, ids: _among(campaign.dossiers.select_related("picture").defer("picture__jpeg"), ids),
    Item: lambda campaign, ids: _among(campaign.items.order_by("-is_hidden", "pk"), ids),
}


def _bearing(campaign: Campaign, mission: Mission, names: Collection[str]) -> list[str]:
    """The tokens of the things that have one of these folded names. Of a thousand dossiers, it reads only those."""
    kinds: list[QuerySet[Any]] = [mission.clocks.all(), mission.plans.all(), campaign.items.all()]
    kinds += [campaign.characters.filter(is_npc=True), campaign.dossiers.filter(folded_name__in=names)]
    first, *others = (rows.order_by().values_list(Value(rows.model._meta.model_name), "pk", "name") for rows in kinds)
    return [f"{model}-{pk}" for model, pk, name in first.union(*others, all=True) if fold(name) in names]


class Links:
    """For the scenes of one mission."""

    def __init__(self, campaign: Campaign, scenes: Iterable[Scene], things: Iterable[Thing]) -> None:
        self.house = campaign.house
        self.things = {token_of(thing): thing for thing in things}
        # What one of its scenes already links to wins over a namesake from another mission.
        linked = [self.things[token] for scene in scenes for token in scene.links.values() if token in self.things]
        self._by_name = {fold(thing.name): thing for thing in reversed([*linked, *self.things.values()])}

    @classmethod
    def read(cls, campaign: Campaign, mission: Mission) -> Self:
        return cls(campaign, mission.scenes.all(), things_of(campaign, mission))

    @classmethod
    def of_names(cls, campaign: Campaign, mission: Mission, scenes: Iterable[Scene], some: Collection[Scene]) -> Self:
        """With only the things that are named in `some` of the mission's `scenes`."""
        tokens = [token for scene in some for token in scene.links.values()]
        links = cls(campaign, scenes, things_of(campaign, mission, tokens))
        written = ((scene, fold(name)) for scene in some for name in marks.names_in(scene.text, campaign.house))
        unlinked = {name for scene, name in written if scene.links.get(name) not in links.things}
        more = _bearing(campaign, mission, unlinked) if unlinked else []
        return cls(campaign, scenes, things_of(campaign, mission, [*tokens, *more])) if more else links

    def find(self, scene: Scene, name: str) -> Thing | None:
        return self.things.get(scene.links.get(fold(name), "")) or self._by_name.get(fold(name))

    def unknown_in(self, scene: Scene) -> list[str]:
        """The names that are nothing yet."""
        return [name for name in marks.names_in(scene.text, self.house) if not self.find(scene, name)]

    def things_in(self, *scenes: Scene) -> list[Thing]:
        """Each once, in the order in which they are named."""
        found = (self.find(scene, name) for scene in scenes for name in marks.names_in(scene.text, self.house))
        return list(dict.fromkeys(filter(None, found)))

    def current_text(self, scene: Scene) -> str:
        """With today's names. This is what is shown, edited and exported."""
        return marks.with_names(scene.text, self.house, lambda written: self._name_today(scene, written))

    def _name_today(self, scene: Scene, written: str) -> str:
        thing = self.find(scene, written)
        return thing.name if thing and marks.can_be_a_name(thing.name, self.house) else written

    def as_written(self, scene: Scene) -> dict[str, str]:
        """The `links` for its text as it is stored."""
        links = {}
        for name in map(fold, marks.names_in(scene.text, self.house)):
            if thing := self.find(scene, name):
                links[name] = token_of(thing)
            elif name in scene.links:  # It was deleted, and undo may bring it back.
                links[name] = scene.links[name]
        return links

    def after_edit(self, scene: Scene, text: str) -> dict[str, str]:
        """The `links` for a text that was edited from `current_text`. In it, a thing's former name is free again."""
        shown = {fold(self._name_today(scene, name)): token for name, token in self.as_written(scene).items()}
        return self.as_written(Scene(text=text, links=shown))
